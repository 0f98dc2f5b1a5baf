"""Builds rows for tests."""

import factory
from factory.django import DjangoModelFactory, Password

from conversations.models import Conversation
from providers.models import Model, Provider, Route
from workspaces.models import Member, User, Workspace

PASSWORD = "a test password"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User

    name = factory.Sequence(lambda n: f"Person {n}")
    email = factory.Sequence(lambda n: f"person{n}@example.com")
    password = Password(PASSWORD)


class WorkspaceFactory(DjangoModelFactory):
    class Meta:
        model = Workspace

    name = factory.Sequence(lambda n: f"Workspace {n}")


class MemberFactory(DjangoModelFactory):
    class Meta:
        model = Member

    user = factory.SubFactory(UserFactory)
    workspace = factory.SubFactory(WorkspaceFactory)


class ConversationFactory(DjangoModelFactory):
    class Meta:
        model = Conversation

    creator = factory.SubFactory(UserFactory)
    assignee = factory.SelfAttribute("creator")
    workspace = factory.SubFactory(WorkspaceFactory)


class ProviderFactory(DjangoModelFactory):
    class Meta:
        model = Provider

    name = factory.Sequence(lambda n: f"Provider {n}")
    kind = Provider.Kind.COMPATIBLE
    base_url = "http://127.0.0.1:9/v1"


class ModelFactory(DjangoModelFactory):
    class Meta:
        model = Model

    name = factory.Sequence(lambda n: f"model-{n}")
    label = factory.SelfAttribute("name")
    window = 200_000


class RouteFactory(DjangoModelFactory):
    class Meta:
        model = Route

    model = factory.SubFactory(ModelFactory)
    provider = factory.SubFactory(ProviderFactory)
    name = factory.SelfAttribute("model.name")


def served_model(server, name="scripted", kind=Provider.Kind.COMPATIBLE, **fields):
    """Return a model that the scripted `server` serves."""
    provider = ProviderFactory(kind=kind, base_url=server.url, api_key=server.key)
    return RouteFactory(provider=provider, model=ModelFactory(name=name, **fields)).model
