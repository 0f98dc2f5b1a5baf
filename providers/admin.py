"""Django admin pages for providers, models and the usage ledger."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from core.errors import RefusalError
from core.ids import id_in
from providers import actions
from providers.admin_filters import ModelFilter, ProviderFilter
from providers.models import Model, Provider, Route, Usage


class ProviderForm(forms.ModelForm[Provider]):
    # Not the model's own field, so that the saved key is never put into the page.
    new_key = forms.CharField(
        label="API key",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Leave it empty to keep the saved key.",
    )
    forget_key = forms.BooleanField(label="Forget the saved key", required=False)

    class Meta:
        model = Provider
        fields = ["name", "kind", "dialect", "base_url", "enabled"]

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        if not self.errors:
            self.instance.kind = fields["kind"]
            key = fields["new_key"] or ("" if fields["forget_key"] else None)
            try:
                actions.point_provider(self.instance, base_url=fields["base_url"], api_key=key)
            except RefusalError as refusal:
                raise forms.ValidationError(refusal.message) from None
            fields["base_url"] = self.instance.base_url
        return fields


@admin.register(Provider)
class ProviderAdmin(admin.ModelAdmin[Provider]):
    form = ProviderForm
    list_display = ["name", "kind", "base_url", "has_key", "enabled"]

    @admin.display(boolean=True)
    def has_key(self, provider: Provider) -> bool:
        return bool(provider.api_key)

    def has_change_permission(self, request: HttpRequest, obj: Provider | None = None) -> bool:
        return not hasattr(obj, "local")

    has_delete_permission = has_change_permission

    def get_fields(self, request: HttpRequest, obj: Provider | None = None) -> Any:
        return ProviderForm.Meta.fields if hasattr(obj, "local") else super().get_fields(request)

    def delete_model(self, request: HttpRequest, obj: Provider) -> None:
        actions.remove_provider(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Provider]) -> None:
        for provider in queryset:
            actions.remove_provider(provider)


class RouteInline(admin.TabularInline[Route, Model]):
    model = Route
    extra = 0
    min_num = 1

    def get_formset(self, request: HttpRequest, obj: Model | None = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, validate_min=True, **kwargs)


class ModelForm(forms.ModelForm[Model]):
    # As the model's own field it would be refused while another model is the default.
    make_default = forms.BooleanField(label="Make this the default", required=False)


@admin.register(Model)
class ModelAdmin(admin.ModelAdmin[Model]):
    form = ModelForm
    inlines = [RouteInline]
    list_display = ["label", "name", "window", "default"]
    readonly_fields = ["default"]
    search_fields = ["label", "name"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        model = form.instance
        actions.change_model(model, default=model.default or form.cleaned_data["make_default"])

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        actions.remove_model(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Model]) -> None:
        for model in queryset:
            actions.remove_model(model)


@admin.register(Usage)
class UsageAdmin(admin.ModelAdmin[Usage]):
    list_display = [
        "created_at",
        "model",
        "provider",
        "purpose",
        "input",
        "cached",
        "output",
        "cost",
    ]
    list_filter = ["purpose", ModelFilter, ProviderFilter, "created_at"]
    ordering = ["-created_at"]
    search_fields = ["run_id"]
    search_help_text = "The id of a run, a person or a workspace."
    sortable_by = ()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Usage], search_term: str
    ) -> tuple[QuerySet[Usage], bool]:
        if not (pasted := id_in(search_term)):
            return queryset.none() if search_term.strip() else queryset, False
        named = Q(run_id=pasted) | Q(person_id=pasted) | Q(workspace_id=pasted)
        return queryset.filter(named), False

    def has_add_permission(self, request: HttpRequest, obj: Usage | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
