import conversations.details
import conversations.previews.models
import conversations.search.fields
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('workspaces', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Checkout',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, help_text="Its sandbox's key.", primary_key=True, serialize=False)),
                ('branch', models.CharField()),
                ('base', models.CharField(help_text='The branch that it starts from, and that Sync brings in.')),
                ('cloned', models.BooleanField(default=False)),
                ('set_up', models.BooleanField(default=False, help_text="The project's script has been run.")),
                ('pushed', models.BooleanField(default=False, help_text='The branch has reached the server.')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='checkouts', to='workspaces.project')),
            ],
        ),
        migrations.CreateModel(
            name='Conversation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('status', models.CharField(choices=[('backlog', 'Backlog'), ('active', 'Active'), ('under_review', 'Under review'), ('completed', 'Completed'), ('archived', 'Archived')], default='active', help_text='Of an archived one, the status that a restore gives it.')),
                ('title', models.CharField(blank=True, max_length=200)),
                ('titled', models.BooleanField(default=False, help_text='A person or the model chose the title.')),
                ('open', models.BooleanField(default=False, help_text='To every member of the workspace.')),
                ('listed', models.BooleanField(default=True, help_text='In the sidebar, the board and search.')),
                ('permissions', models.CharField(choices=[('read_only', 'Read only'), ('ask', 'Ask'), ('auto', 'Auto')], default='ask')),
                ('model', models.CharField(blank=True, help_text='That of the last message.')),
                ('effort', models.CharField(choices=[('off', 'Off'), ('low', 'Low'), ('medium', 'Medium'), ('high', 'High'), ('max', 'Max')], default='medium')),
                ('seq', models.PositiveBigIntegerField(default=0, help_text='Raised by every change.')),
                ('length', models.PositiveIntegerField(default=0, help_text='The number of the newest entry.')),
                ('editable', models.PositiveIntegerField(help_text='The message that can be rerun.', null=True)),
                ('paused', models.CharField(blank=True, choices=[('stopped', 'Paused because the turn was stopped'), ('failed', 'Paused because the turn failed'), ('command_failed', 'Paused because the command failed'), ('review', 'Paused because the task moved to Under review'), ('card', 'Waiting for the answer to the card')], help_text='Why Up next is, if it is.')),
                ('unplaced', models.JSONField(default=list, help_text='Files not yet copied to its sandbox.')),
                ('memory', models.JSONField(default=conversations.details.no_memory)),
                ('tasks', models.JSONField(default=conversations.details.no_tasks)),
                ('delegated', models.JSONField(default=conversations.details.no_subagents, help_text='Counts of its subagents.')),
                ('pull_request', models.JSONField(blank=True, help_text='As its banner shows it.', null=True)),
                ('taken_over', models.BooleanField(default=False, help_text='Its browser may hold a sign-in.')),
                ('generation', models.PositiveIntegerField(default=0, help_text='Raised by each Stop all.')),
                ('usage', models.JSONField(default=conversations.details.no_tokens)),
                ('index_from', models.PositiveIntegerField(default=1, editable=False, help_text='The first entry that search is behind on.', null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('active_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('archived_at', models.DateTimeField(blank=True, null=True)),
                ('deleted_at', models.DateTimeField(blank=True, null=True)),
                ('purged_at', models.DateTimeField(help_text='It only awaits being erased.', null=True)),
                ('former_projects', models.JSONField(default=list, help_text='Their sandboxes hold its logs.')),
                ('assignee', models.ForeignKey(help_text='Null once they have left.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('checkout', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='conversations.checkout')),
                ('creator', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('parent', models.ForeignKey(editable=False, help_text="Set on a subagent's, which takes its readers, project and mode from there.", null=True, on_delete=django.db.models.deletion.CASCADE, related_name='children', to='conversations.conversation')),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='conversations', to='workspaces.project')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to='workspaces.workspace')),
            ],
        ),
        migrations.AddField(
            model_name='checkout',
            name='conversation',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='checkouts', to='conversations.conversation'),
        ),
        migrations.CreateModel(
            name='Bookmark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('turn', models.PositiveIntegerField(help_text="The number of the turn's outcome.")),
                ('entry', models.PositiveIntegerField(help_text='That of its last reply.')),
                ('excerpt', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bookmarks', to='conversations.conversation')),
            ],
        ),
        migrations.CreateModel(
            name='Attachment',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField()),
                ('size', models.PositiveBigIntegerField()),
                ('original', models.CharField(help_text='Its key in storage.')),
                ('converted', models.CharField(blank=True, help_text='That of a shrunk picture or UTF-8 text.')),
                ('converted_size', models.PositiveBigIntegerField(default=0)),
                ('kind', models.CharField(choices=[('image', 'Image'), ('pdf', 'PDF'), ('document', 'Document'), ('table', 'Table'), ('text', 'Text')])),
                ('media_type', models.CharField()),
                ('facts', models.CharField()),
                ('parts', models.JSONField(default=list, help_text='Its text; a workbook has a part a sheet.')),
                ('whole', models.BooleanField(default=True, help_text='Whether that is all of its text.')),
                ('pages', models.PositiveIntegerField(default=0, help_text='Those that a model can be shown.')),
                ('pixels', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('uploader', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to='workspaces.workspace')),
                ('conversations', models.ManyToManyField(related_name='attachments', to='conversations.conversation')),
            ],
        ),
        migrations.CreateModel(
            name='Mark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('pin', 'Pin'), ('unread', 'Marked unread'), ('unseen', 'A turn of theirs has ended')])),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='marks', to='conversations.conversation')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Message',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('text', models.TextField()),
                ('files', models.JSONField(default=list)),
                ('skills', models.JSONField(default=list)),
                ('page', models.CharField(blank=True, help_text='The address that its author had in Preview.')),
                ('automation', models.JSONField(help_text='Set if one sent it for its author.', null=True)),
                ('model', models.CharField()),
                ('effort', models.CharField(choices=[('off', 'Off'), ('low', 'Low'), ('medium', 'Medium'), ('high', 'High'), ('max', 'Max')])),
                ('position', models.PositiveIntegerField(default=0)),
                ('steering', models.BooleanField(default=False, help_text='It goes to the active run.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='queue', to='conversations.conversation')),
            ],
        ),
        migrations.CreateModel(
            name='Preview',
            fields=[
                ('name', models.CharField(default=conversations.previews.models.new_name, editable=False, primary_key=True, serialize=False)),
                ('port', models.PositiveIntegerField()),
                ('token', models.UUIDField(null=True)),
                ('session', models.CharField(blank=True)),
                ('seal', models.CharField(help_text="Changes with the person's password.")),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='previews', to='conversations.conversation')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ProjectPin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.project')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='PullRequest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('node_id', models.CharField(help_text="Its name in GitHub's GraphQL API.")),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('ready', 'Ready'), ('merged', 'Merged'), ('closed', 'Closed')])),
                ('version', models.PositiveIntegerField(default=0, help_text='Raised by whatever is stored.')),
                ('etag', models.CharField(blank=True, help_text='Rereading what has not changed is free.')),
                ('check_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True)),
                ('conversation', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='conversations.conversation')),
                ('repository', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pulls', to='workspaces.repository')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('delegated', models.BooleanField(default=False, help_text='It has given subagents work.')),
                ('awaiting', models.JSONField(blank=True, help_text='Set while it waits for them.', null=True)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('waiting', 'Waiting'), ('stopping', 'Stopping'), ('completed', 'Completed'), ('stopped', 'Stopped'), ('failed', 'Failed')], default='queued')),
                ('model', models.CharField()),
                ('effort', models.CharField(choices=[('off', 'Off'), ('low', 'Low'), ('medium', 'Medium'), ('high', 'High'), ('max', 'Max')])),
                ('command', models.CharField(blank=True, choices=[('compact', 'Compact'), ('clear', 'Clear')])),
                ('argument', models.TextField(blank=True)),
                ('permissions', models.CharField(blank=True, choices=[('read_only', 'Read only'), ('ask', 'Ask'), ('auto', 'Auto')], help_text="An automation's, in place of the usual mode.")),
                ('prompt', models.CharField(blank=True, help_text='The digest of its instructions and tools.')),
                ('steps', models.PositiveIntegerField(default=0, help_text='Model calls that finished.')),
                ('retry', models.JSONField(blank=True, null=True)),
                ('ceiling', models.PositiveIntegerField(help_text='The window, after an overflow.', null=True)),
                ('exhausted', models.JSONField(default=list, help_text='Providers that it has given up on.')),
                ('allowed', models.JSONField(default=list, help_text='What “approve similar” has covered.')),
                ('interjections', models.PositiveIntegerField(default=0, help_text='Says that others have had.')),
                ('folder', models.JSONField(blank=True, help_text='Its place in the line, as shown.', null=True)),
                ('recording', models.JSONField(blank=True, help_text='Its changes to files.', null=True)),
                ('parked', models.BooleanField(default=False, help_text='It is queued, but not for a worker.')),
                ('usage', models.JSONField(default=conversations.details.no_tokens)),
                ('error', models.JSONField(blank=True, null=True)),
                ('attempt', models.PositiveIntegerField(default=0, help_text='Raised by each claim.')),
                ('lease_until', models.DateTimeField(blank=True, null=True)),
                ('crashes', models.PositiveIntegerField(default=0, help_text='Leases lapsed since a step ended.')),
                ('interruptions', models.PositiveIntegerField(default=0, help_text='Leases lapsed in all.')),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(blank=True, null=True)),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='conversations.conversation')),
                ('parent', models.ForeignKey(blank=True, help_text="The turn that a subagent's run is part of.", null=True, on_delete=django.db.models.deletion.CASCADE, related_name='children', to='conversations.run')),
                ('starter', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL, verbose_name='person')),
            ],
        ),
        migrations.CreateModel(
            name='FolderClaim',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('turn', models.UUIDField(help_text='The run, or the one whose subagent it is.')),
                ('held', models.BooleanField(default=False)),
                ('guest', models.BooleanField(default=False, help_text='The holder is of the same turn.')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.project')),
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='conversations.run')),
            ],
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('seq', models.PositiveBigIntegerField(help_text='The change that last touched it.')),
                ('kind', models.CharField(choices=[('message', 'Message'), ('reply', 'Reply'), ('tool', 'Tool'), ('outcome', 'Outcome'), ('command', 'Command'), ('summary', 'Summary'), ('clear', 'Clear'), ('undo', 'Undo'), ('task', 'Task'), ('report', 'Report'), ('relay', 'Relay')])),
                ('status', models.CharField(choices=[('streaming', 'Streaming'), ('pending', 'Pending'), ('waiting', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('completed', 'Completed'), ('denied', 'Denied'), ('stopped', 'Stopped'), ('failed', 'Failed'), ('unknown', 'Unknown'), ('cancelled', 'Cancelled')], default='done')),
                ('superseded', models.BooleanField(default=False)),
                ('message_id', models.UUIDField(null=True)),
                ('blocks', models.JSONField(default=list)),
                ('details', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('settled_at', models.DateTimeField(null=True)),
                ('author', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='conversations.conversation')),
                ('run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='entries', to='conversations.run')),
            ],
            options={
                'verbose_name_plural': 'entries',
            },
        ),
        migrations.CreateModel(
            name='Card',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('kind', models.CharField(choices=[('approval', 'Approval'), ('question', 'Question')], default='approval')),
                ('status', models.CharField(choices=[('open', 'Open'), ('approved', 'Approved'), ('denied', 'Denied'), ('answered', 'Answered'), ('dismissed', 'Dismissed'), ('cleared', 'Cleared')], default='open')),
                ('content', models.JSONField()),
                ('likeness', models.CharField(blank=True, help_text='Equal for calls that “approve similar” covers.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('answered_at', models.DateTimeField(null=True)),
                ('answered_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('entry', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to='conversations.entry')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cards', to='conversations.run')),
            ],
        ),
        migrations.CreateModel(
            name='SearchBlock',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first', models.PositiveIntegerField(help_text='The number of its first entry; 0 for the title.')),
                ('entries', django.contrib.postgres.fields.ArrayField(base_field=models.PositiveIntegerField(), size=None)),
                ('tokens', conversations.search.fields.TokensField()),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='conversations.conversation')),
            ],
        ),
        migrations.CreateModel(
            name='Share',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('title', models.CharField(blank=True, max_length=200)),
                ('public', models.BooleanField(default=False, help_text='For anyone, while the site allows it.')),
                ('detailed', models.BooleanField(default=False, help_text='With reasoning and tool output.')),
                ('length', models.PositiveIntegerField(default=0, help_text='How many pages it has.')),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shares', to='conversations.conversation')),
                ('maker', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'share link',
            },
        ),
        migrations.CreateModel(
            name='SharePage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('entries', models.JSONField()),
                ('share', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='conversations.share')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(help_text='That of the call that started it.')),
                ('command', models.TextField()),
                ('until', models.TextField(blank=True, help_text='The pattern that ends a monitor.')),
                ('seconds', models.PositiveIntegerField()),
                ('sandbox_key', models.UUIDField(db_index=True, help_text='Its log stays there, wherever the conversation goes.')),
                ('job', models.CharField(help_text='Its id in the sandbox.')),
                ('boot', models.CharField()),
                ('status', models.CharField(choices=[('running', 'Running'), ('stopping', 'Stopping'), ('succeeded', 'Succeeded'), ('failed', 'Failed'), ('cancelled', 'Cancelled'), ('timed_out', 'Timed Out')], default='running')),
                ('stopped_by', models.CharField(blank=True)),
                ('exit_code', models.SmallIntegerField(null=True)),
                ('reason', models.TextField(blank=True)),
                ('tail', models.TextField(blank=True, help_text='The end of its output, without secrets.')),
                ('wakes', models.BooleanField(default=True, help_text='Its final event may start a turn.')),
                ('event', models.PositiveIntegerField(help_text='The number of its final event.', null=True)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(null=True)),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='conversations.conversation')),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='workspaces.project')),
                ('starter', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Subagent',
            fields=[
                ('conversation', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='as_subagent', serialize=False, to='conversations.conversation')),
                ('number', models.PositiveIntegerField(help_text="That of the parent's call that started it.")),
                ('name', models.CharField()),
                ('avoided', models.JSONField(default=list, help_text='Providers that it may not use.')),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('waiting', 'Waiting'), ('stopping', 'Stopping'), ('completed', 'Completed'), ('stopped', 'Stopped'), ('failed', 'Failed')], default='queued')),
                ('report', models.TextField(blank=True, help_text='Its final reply, or why it has none.')),
                ('untold', models.BooleanField(default=False, help_text='It ended or went quiet unannounced.')),
                ('act', models.CharField(blank=True, help_text='The last thing that it did.')),
                ('acted_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('quiet', models.BooleanField(default=False)),
                ('browsed', models.BooleanField(default=False, help_text='Its latest run used the browser.')),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now, help_text='Of its latest run.')),
                ('deadline', models.DateTimeField(default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(null=True)),
                ('parent', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='subagents', to='conversations.conversation')),
            ],
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(condition=models.Q(('index_from__isnull', False)), fields=['active_at'], name='to_index'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(fields=['workspace', '-active_at'], name='all_by_activity'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(fields=['workspace', '-created_at'], name='all_by_creation'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(fields=['creator', 'workspace', '-active_at'], name='by_activity'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(fields=['creator', 'workspace', '-created_at'], name='by_creation'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(condition=models.Q(('open', True)), fields=['workspace', '-active_at'], name='opened'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(fields=['workspace', 'status', '-active_at'], name='by_status'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(fields=['-created_at'], name='newest_conversations'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(condition=models.Q(('archived_at__isnull', False)), fields=['-archived_at'], name='archived_conversations'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(condition=models.Q(('deleted_at__isnull', False)), fields=['-deleted_at'], name='deleted_conversations'),
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(condition=models.Q(('purged_at__isnull', False)), fields=['-purged_at'], name='purged_conversations'),
        ),
        migrations.AddConstraint(
            model_name='conversation',
            constraint=models.CheckConstraint(condition=models.Q(('status', 'archived'), _negated=True), name='archived_by_date'),
        ),
        migrations.AddConstraint(
            model_name='checkout',
            constraint=models.UniqueConstraint(fields=('conversation', 'project'), name='one_checkout'),
        ),
        migrations.AddConstraint(
            model_name='bookmark',
            constraint=models.UniqueConstraint(fields=('user', 'conversation', 'turn'), name='one_bookmark'),
        ),
        migrations.AddConstraint(
            model_name='mark',
            constraint=models.UniqueConstraint(fields=('user', 'kind', 'conversation'), name='one_mark'),
        ),
        migrations.AddConstraint(
            model_name='preview',
            constraint=models.UniqueConstraint(fields=('conversation', 'user', 'port', 'token', 'session', 'seal'), name='preview_once', nulls_distinct=False),
        ),
        migrations.AddConstraint(
            model_name='projectpin',
            constraint=models.UniqueConstraint(fields=('user', 'project'), name='one_project_pin'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['status', '-created_at'], name='runs_by_status'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['model', '-created_at'], name='runs_by_model'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('ended_at', None)), fields=('conversation',), name='one_active_run'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('ended_at', None), ('status__in', ['queued', 'running', 'waiting', 'stopping'])), models.Q(models.Q(('status__in', ['queued', 'running', 'waiting', 'stopping']), _negated=True), ('ended_at__isnull', False)), _connector='OR'), name='active_until_ended'),
        ),
        migrations.AddConstraint(
            model_name='folderclaim',
            constraint=models.UniqueConstraint(condition=models.Q(('held', True)), fields=('project',), name='one_writer'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['conversation', 'seq'], name='changed_since'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(condition=models.Q(('kind__in', ['summary', 'clear'])), fields=['conversation', 'number'], name='boundaries'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('conversation', 'number'), name='entry_number'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(condition=models.Q(('message_id__isnull', False)), fields=('conversation', 'message_id'), name='delivered_once'),
        ),
        migrations.AddIndex(
            model_name='searchblock',
            index=models.Index(fields=['conversation', 'first'], name='blocks_in_order'),
        ),
        migrations.AddIndex(
            model_name='searchblock',
            index=django.contrib.postgres.indexes.GinIndex(fields=['tokens'], gin_pending_list_limit=256, name='blocks_by_token'),
        ),
        migrations.AddConstraint(
            model_name='sharepage',
            constraint=models.UniqueConstraint(fields=('share', 'number'), name='share_page'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('ended_at', None)), fields=['status'], name='unfinished'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(fields=('conversation', 'number'), name='one_task_a_call'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('ended_at', None), ('event', None), ('status__in', ['running', 'stopping'])), models.Q(models.Q(('status__in', ['running', 'stopping']), _negated=True), ('ended_at__isnull', False)), _connector='OR'), name='unfinished_until_ended'),
        ),
        migrations.AddIndex(
            model_name='subagent',
            index=models.Index(condition=models.Q(('ended_at', None)), fields=['deadline'], name='active_subagents'),
        ),
        migrations.AddConstraint(
            model_name='subagent',
            constraint=models.UniqueConstraint(fields=('parent', 'number'), name='one_subagent_a_call'),
        ),
        migrations.AddConstraint(
            model_name='subagent',
            constraint=models.UniqueConstraint(fields=('parent', 'name'), name='subagent_name'),
        ),
    ]
