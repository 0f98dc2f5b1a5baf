import core.encryption
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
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
