"""What is wrong with a request is said in sentences, and by field."""

import pytest
from rest_framework import serializers

from core.api import as_refusal, error_body, parse


class Route(serializers.Serializer):
    base_url = serializers.URLField()


class Form(serializers.Serializer):
    text = serializers.CharField(max_length=100_000)
    size = serializers.IntegerField(min_value=1)
    files = serializers.ListField(child=serializers.UUIDField())
    routes = Route(many=True)
    role = serializers.ChoiceField(["member"])
    time_zone = serializers.CharField()

    def validate_time_zone(self, _):
        raise serializers.ValidationError("Use a name such as Europe/Berlin.")


def refused(data):
    with pytest.raises(serializers.ValidationError) as raised:
        parse(Form, data)
    return error_body(as_refusal(raised.value))


def test_each_field_at_fault_gets_a_sentence():
    wrong = {"text": "a" * 100_001, "size": 0, "files": ["a"], "role": "{0}", "time_zone": "a"}
    body = refused(wrong | {"routes": [{"base_url": "http://localhost"}, {}]})
    assert body["fields"] == {
        "text": "The text field takes at most 100,000 characters.",
        "size": "The size field must be at least 1.",
        "files.0": "Item 1 of the files field must be an id.",
        "routes.1.base_url": "The base URL field of item 2 of the routes field is required.",
        "role": "The role field does not take “{0}”.",
        "time_zone": "The time zone field is not valid. Use a name such as Europe/Berlin.",
    }
    assert body["message"] == " ".join(body["fields"].values())


def test_a_body_of_the_wrong_kind_names_no_field():
    whole = {"code": "invalid", "message": "The request must be an object.", "fields": {}}
    assert refused([]) == whole
