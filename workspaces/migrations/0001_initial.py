import core.encryption
import django.contrib.postgres.fields
import django.core.serializers.json
import django.db.models.deletion
import django.db.models.functions.text
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='User',
            fields=[
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('email', models.EmailField(max_length=254, unique=True)),
                ('name', models.CharField(max_length=100)),
                ('site_admin', models.BooleanField(default=False)),
                ('is_active', models.BooleanField(default=True, verbose_name='active')),
                ('time_zone', models.CharField(default='UTC', max_length=64)),
                ('time_zone_chosen', models.BooleanField(default=False, help_text='Or the web app sets it.')),
                ('show_tokens', models.BooleanField(default=True)),
                ('enter_steers', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'verbose_name': 'person',
                'verbose_name_plural': 'people',
            },
        ),
        migrations.CreateModel(
            name='ServerFolder',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('path', models.CharField(max_length=1000, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name='Workspace',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=100)),
                ('max_permissions', models.CharField(choices=[('read_only', 'Read only'), ('ask', 'Ask'), ('auto', 'Auto')], default='auto')),
                ('revision', models.UUIDField(default=uuid.uuid4, editable=False)),
                ('has_webhooks', models.BooleanField(default=False, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='AuditRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('signed_in', 'Signed in'), ('sign_in_failed', 'Sign-in failed'), ('invited', 'Invited'), ('invitation_revoked', 'Invitation revoked'), ('member_added', 'Member added'), ('member_changed', 'Member changed'), ('member_removed', 'Member removed'), ('settings_changed', 'Settings changed'), ('token_issued', 'Token issued'), ('token_revoked', 'Token revoked'), ('shared', 'Shared'), ('unshared', 'Unshared'), ('exported', 'Exported'), ('imported', 'Imported'), ('deleted', 'Deleted'), ('restored', 'Restored'), ('purged', 'Purged'), ('read', 'Read by a site admin'), ('admin_added', 'Added in Django admin'), ('admin_changed', 'Changed in Django admin'), ('admin_deleted', 'Deleted in Django admin')])),
                ('actor_id', models.UUIDField(null=True)),
                ('actor', models.CharField(blank=True)),
                ('workspace_id', models.UUIDField(null=True)),
                ('target_kind', models.CharField(blank=True)),
                ('target_id', models.CharField(blank=True)),
                ('details', models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'indexes': [models.Index(fields=['created_at'], name='audit_by_time'), models.Index(fields=['action', 'created_at'], name='audit_by_action'), models.Index(fields=['actor_id', 'created_at'], name='audit_by_actor'), models.Index(fields=['workspace_id', 'created_at'], name='audit_by_workspace'), models.Index(fields=['target_id', 'created_at'], name='audit_by_target')],
            },
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=100)),
                ('open', models.BooleanField(default=False, help_text='To every member of the workspace.')),
                ('opens_conversations', models.BooleanField(default=False, help_text='New ones start open.')),
                ('instructions', models.TextField(blank=True)),
                ('setup_script', models.TextField(blank=True)),
                ('secrets', core.encryption.EncryptedTextField(blank=True, help_text='Its variables, as JSON.')),
                ('git_url', models.CharField(blank=True, max_length=1000)),
                ('git_token', core.encryption.EncryptedTextField(blank=True)),
                ('status', models.CharField(choices=[('preparing', 'Preparing'), ('ready', 'Ready'), ('failed', 'Failed')], default='ready')),
                ('preparation', models.UUIDField(default=uuid.uuid4, help_text='Names the latest clone and set-up.')),
                ('cloned', models.BooleanField(default=False)),
                ('boot', models.CharField(blank=True, help_text="The sandbox's, when the set-up script began.")),
                ('log', models.TextField(blank=True, help_text='What the clone or the set-up script said.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('deleted_at', models.DateTimeField(blank=True, db_index=True, null=True)),
                ('purged_at', models.DateTimeField(help_text='It only awaits being erased.', null=True)),
                ('former_folder', models.CharField(blank=True, help_text='The path that its removal set free.')),
                ('creator', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('folder', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='workspaces.serverfolder')),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='projects', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Repository',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('address', models.CharField(help_text='Its page: https://HOST/OWNER/NAME', max_length=500)),
                ('base_branch', models.CharField(max_length=255)),
                ('token', core.encryption.EncryptedTextField(blank=True)),
                ('token_expires_at', models.DateTimeField(help_text="Only an App's.", null=True)),
                ('app_id', models.CharField(blank=True, max_length=100)),
                ('private_key', core.encryption.EncryptedTextField(blank=True)),
                ('webhook_secret', core.encryption.EncryptedTextField(blank=True)),
                ('heard_at', models.DateTimeField(help_text='When the last webhook came.', null=True)),
                ('limited_until', models.DateTimeField(help_text='GitHub wants no call before this.', null=True)),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='repository', to='workspaces.project')),
            ],
            options={
                'verbose_name_plural': 'repositories',
            },
        ),
        migrations.CreateModel(
            name='SitePolicy',
            fields=[
                ('id', models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ('public_shares', models.BooleanField(default=False, help_text='Share links may be for anyone.')),
                ('purge_reserved', models.BooleanField(default=False, help_text='Only site admins may purge.')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('id', 1)), name='one_policy')],
            },
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=100)),
                ('digest', models.CharField(editable=False, unique=True)),
                ('scopes', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(choices=[('read', 'Read'), ('write', 'Write'), ('openai', 'OpenAI endpoint'), ('all', 'Everything')]), default=list, size=None)),
                ('permissions', models.CharField(choices=[('read_only', 'Read only'), ('ask', 'Ask'), ('auto', 'Auto')], default='read_only', help_text='The permission mode of the OpenAI-compatible endpoint.')),
                ('expires_at', models.DateTimeField(null=True)),
                ('last_used_at', models.DateTimeField(help_text='To within a minute.', null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
                ('workspace', models.ForeignKey(help_text="Where the OpenAI-compatible endpoint works. Null is the owner's first.", null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Skill',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=64)),
                ('description', models.TextField()),
                ('text', models.TextField(help_text='Its SKILL.md.')),
                ('version', models.UUIDField(default=uuid.uuid4, help_text='New whenever it or its files change.')),
                ('enabled', models.BooleanField(default=True)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='workspaces.workspace')),
            ],
        ),
        migrations.AddField(
            model_name='serverfolder',
            name='workspace',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='folders', to='workspaces.workspace'),
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('admin', 'Admin'), ('member', 'Member')], default='member')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('email', models.EmailField(max_length=254)),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('admin', 'Admin'), ('member', 'Member')])),
                ('digest', models.CharField(editable=False, unique=True)),
                ('expires_at', models.DateTimeField()),
                ('inviter', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='workspaces.workspace')),
            ],
        ),
        migrations.AddField(
            model_name='user',
            name='service_of',
            field=models.ForeignKey(editable=False, help_text="Set if this is no person, but whom that workspace's service tokens act as.", null=True, on_delete=django.db.models.deletion.CASCADE, related_name='services', to='workspaces.workspace'),
        ),
        migrations.CreateModel(
            name='IdempotencyKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=255)),
                ('fingerprint', models.CharField()),
                ('status', models.PositiveSmallIntegerField(null=True)),
                ('body', models.BinaryField(default=b'')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('user', 'key'), name='key_once')],
            },
        ),
        migrations.CreateModel(
            name='SkillFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('path', models.CharField()),
                ('content', models.BinaryField()),
                ('executable', models.BooleanField(default=False)),
                ('skill', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='files', to='workspaces.skill')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('skill', 'path'), name='skill_file_path')],
            },
        ),
        migrations.CreateModel(
            name='SwitchedOffSkill',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='workspaces.workspace')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('workspace', 'name'), name='skill_off')],
            },
        ),
        migrations.AddConstraint(
            model_name='skill',
            constraint=models.UniqueConstraint(fields=('workspace', 'name'), name='skill_name'),
        ),
        migrations.AddIndex(
            model_name='project',
            index=models.Index(fields=['status'], name='projects_by_status'),
        ),
        migrations.AddIndex(
            model_name='project',
            index=models.Index(fields=['-created_at'], name='newest_projects'),
        ),
        migrations.AddConstraint(
            model_name='project',
            constraint=models.CheckConstraint(condition=models.Q(('git_url', ''), ('folder', None), _connector='OR'), name='one_source'),
        ),
        migrations.AddConstraint(
            model_name='project',
            constraint=models.CheckConstraint(condition=models.Q(('open', True), ('opens_conversations', False), _connector='OR'), name='open_conversations_in_open_projects'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('workspace', 'user'), name='member_once'),
        ),
        migrations.AddConstraint(
            model_name='invitation',
            constraint=models.UniqueConstraint(fields=('workspace', 'email'), name='invited_once'),
        ),
        migrations.AddConstraint(
            model_name='user',
            constraint=models.CheckConstraint(condition=models.Q(('email', django.db.models.functions.text.Lower('email'))), name='email_in_lower_case'),
        ),
        migrations.AddConstraint(
            model_name='user',
            constraint=models.CheckConstraint(condition=models.Q(('service_of', None), models.Q(('password__startswith', '!'), ('site_admin', False)), _connector='OR'), name='plain_services', violation_error_message='A service cannot have a password or be a site admin.'),
        ),
    ]
