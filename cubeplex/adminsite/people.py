"""People and workspaces in Django admin, where members change under the app's own rules."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm
from django.contrib.auth.models import Group
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.errors import RefusalError
from cubeplex.removal import cut_off, remove_member
from workspaces.members import add_member, change_role
from workspaces.models import Member, User, Workspace
from workspaces.people import join_some_workspace

OWNER = Member.Role.OWNER
MEMBERS_SHOWN = 100  # Each posts five fields, and Django takes 1,000.

admin.site.unregister(Group)


class MemberForm(forms.ModelForm[Member]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & {"user", "workspace"}:
            if self.instance.pk:  # An autocomplete would look its one choice up again.
                chosen = getattr(self.instance, name)
                self.fields[name].widget = forms.Select(choices=[(chosen.pk, str(chosen))])
                self.fields[name].disabled = True
        for name, field in self.fields.items():
            field.widget.attrs["aria-label"] = name.capitalize()  # A table's rows have no labels.


class FirstMembers(forms.BaseInlineFormSet[Member, Any, Any]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        members = super().get_queryset().select_related("user", "workspace")
        self.first = members.order_by("pk")[:MEMBERS_SHOWN]

    def get_queryset(self) -> Any:
        return self.first


class MemberInline(admin.TabularInline[Member, Any]):
    model = Member
    form = MemberForm
    formset = FirstMembers
    verbose_name_plural = f"Members (the first {MEMBERS_SHOWN}; each is also on its person's page)"
    autocomplete_fields = ["user", "workspace"]
    extra = 1


class MemberEditing(admin.ModelAdmin[Any]):
    inlines = [MemberInline]

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except RefusalError as refusal:
            self.message_user(request, f"Nothing was saved. {refusal.message}", messages.ERROR)
            return redirect(request.get_full_path())

    def save_formset(self, request: Any, form: Any, formset: Any, change: bool) -> None:
        formset.save(commit=False)
        for new in formset.new_objects:
            add_member(workspace=new.workspace, user=new.user, role=new.role, by=request.user)
        # New owners first, so that one save can hand a workspace over.
        for member, _ in sorted(formset.changed_objects, key=lambda each: each[0].role != OWNER):
            change_role(member=member, role=member.role, by=request.user, for_site=True)
        for member in formset.deleted_objects:
            remove_member(member=member, by=request.user, for_site=True)


class PersonCreationForm(AdminUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["email", "name"]


@admin.register(User)
class PersonAdmin(MemberEditing, auth_admin.UserAdmin[Any]):
    add_form = PersonCreationForm
    add_fieldsets = [(None, {"fields": ["email", "name", "password1", "password2"]})]
    fieldsets = [(None, {"fields": ["email", "name", "password", "site_admin", "is_active"]})]
    filter_horizontal = []
    list_display = ["email", "name", "site_admin", "is_active", "last_login"]
    list_filter = ["site_admin", "is_active"]
    ordering = ["email"]
    search_fields = ["email", "name"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A service is managed through its tokens."""
        return not (obj and obj.service_of_id) and super().has_change_permission(request, obj)

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:
            join_some_workspace(form.instance, by=request.user)
        elif not form.instance.is_active:
            cut_off(form.instance)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A person must be removed from their workspaces first, under the rules for that."""
        *rest, protected = super().get_deleted_objects(objs, request)
        members = Member.objects.filter(user__in=objs).select_related("user", "workspace")
        return *rest, [*protected, *(f"Member: {member}" for member in members)]


@admin.register(Workspace)
class WorkspaceAdmin(MemberEditing):
    list_display = ["name", "max_permissions", "created_at"]
    ordering = ["name"]
    search_fields = ["name"]

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change and not form.instance.members.filter(role=OWNER).exists():
            raise RefusalError("no_owner", "A workspace needs a member whose role is Owner.")
