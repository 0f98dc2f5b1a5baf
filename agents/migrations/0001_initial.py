import core.encryption
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('conversations', '0001_initial'),
        ('workspaces', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Prompt',
            fields=[
                ('digest', models.CharField(primary_key=True, serialize=False)),
                ('instructions', models.TextField()),
                ('tools', models.TextField()),
                ('project_id', models.UUIDField(help_text="A run's trace may outlive that project.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Service',
            fields=[
                ('purpose', models.CharField(choices=[('search', 'Web search'), ('images', 'Image generation')], primary_key=True, serialize=False)),
                ('api', models.CharField(choices=[('searxng', 'SearXNG'), ('tavily', 'Tavily'), ('openai', 'OpenAI')])),
                ('base_url', models.CharField(max_length=500, verbose_name='address')),
                ('api_key', core.encryption.EncryptedTextField(blank=True, verbose_name='API key')),
                ('enabled', models.BooleanField(default=True)),
                ('reads_pages', models.BooleanField(default=True, help_text='The agent may also open pages.')),
                ('model', models.CharField(blank=True, max_length=200)),
                ('input_price', models.FloatField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000)])),
                ('output_price', models.FloatField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000)])),
            ],
        ),
        migrations.CreateModel(
            name='Connector',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=40)),
                ('slug', models.CharField(help_text="Its tools' names begin with this.")),
                ('description', models.CharField(blank=True, max_length=200)),
                ('enabled', models.BooleanField(default=True)),
                ('url', core.encryption.EncryptedTextField(blank=True)),
                ('auth', models.CharField(choices=[('none', 'None'), ('shared_key', 'Shared Key'), ('personal_key', 'Personal Key'), ('oauth', 'Oauth')], default='none')),
                ('header', models.CharField(blank=True, max_length=100)),
                ('key', core.encryption.EncryptedTextField(blank=True)),
                ('client_id', models.CharField(blank=True, max_length=500)),
                ('client_secret', core.encryption.EncryptedTextField(blank=True)),
                ('scopes', models.CharField(blank=True, max_length=1000)),
                ('issuer', models.TextField(blank=True, help_text='The only server that gets the client secret.')),
                ('command', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('moved_at', models.DateTimeField(default=django.utils.timezone.now, help_text="When its tools' names last came to mean something else.")),
                ('project', models.ForeignKey(help_text='Where it is checked.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='workspaces.project')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Connection',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('key', core.encryption.EncryptedTextField(blank=True)),
                ('status', models.CharField(choices=[('checking', 'Checking'), ('ready', 'Ready'), ('failing', 'Failing'), ('unconnected', 'Unconnected'), ('off', 'Off')], default='checking')),
                ('catalogue', models.TextField(default='[]', help_text='Its tools, when it last answered.')),
                ('tool_count', models.PositiveIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('error_at', models.DateTimeField(null=True)),
                ('checked_at', models.DateTimeField(null=True)),
                ('due_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True)),
                ('member', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.member')),
                ('connector', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='agents.connector')),
            ],
        ),
        migrations.CreateModel(
            name='OAuthValue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField()),
                ('value', core.encryption.EncryptedTextField()),
                ('expires_at', models.DateTimeField(null=True)),
                ('connection', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='agents.connection')),
            ],
        ),
        migrations.CreateModel(
            name='SavedMemory',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('scope', models.CharField(choices=[('personal', 'Personal'), ('project', 'Project'), ('workspace', 'Workspace')])),
                ('shelf', models.UUIDField(help_text='Its person, project or workspace, as one key.')),
                ('text', models.TextField()),
                ('always', models.BooleanField(default=False, help_text='Every conversation is given it.')),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('owner', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.member')),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.project')),
                ('source', models.ForeignKey(help_text='Where the agent wrote its present text, if it did.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='conversations.conversation')),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memories', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Cue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('shelf', models.UUIDField()),
                ('word', models.CharField(db_collation='C')),
                ('memory', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cues', to='agents.savedmemory')),
            ],
        ),
        migrations.AddConstraint(
            model_name='connector',
            constraint=models.UniqueConstraint(fields=('workspace', 'slug'), name='slug_once'),
        ),
        migrations.AddConstraint(
            model_name='connection',
            constraint=models.UniqueConstraint(fields=('connector', 'member'), name='connected_once'),
        ),
        migrations.AddConstraint(
            model_name='connection',
            constraint=models.UniqueConstraint(condition=models.Q(('member', None)), fields=('connector',), name='shared_once'),
        ),
        migrations.AddConstraint(
            model_name='oauthvalue',
            constraint=models.UniqueConstraint(fields=('connection', 'key'), name='value_once'),
        ),
        migrations.AddIndex(
            model_name='savedmemory',
            index=models.Index(fields=['shelf', '-updated_at'], name='memories_by_shelf'),
        ),
        migrations.AddConstraint(
            model_name='savedmemory',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('owner__isnull', False), ('project', None), ('scope', 'personal')), models.Q(('owner', None), ('project__isnull', False), ('scope', 'project')), models.Q(('owner', None), ('project', None), ('scope', 'workspace')), _connector='OR'), name='memory_fits_its_scope'),
        ),
        migrations.AddIndex(
            model_name='cue',
            index=models.Index(fields=['shelf', 'word', '-memory'], name='cues_by_word'),
        ),
    ]
