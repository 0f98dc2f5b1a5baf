import core.encryption
import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Provider',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('anthropic', 'Anthropic'), ('openai', 'OpenAI'), ('openai-compatible', 'OpenAI-compatible')])),
                ('dialect', models.CharField(blank=True, choices=[('ollama', 'Ollama'), ('vllm', 'vLLM'), ('llamacpp', 'llama.cpp'), ('deepseek', 'DeepSeek'), ('kimi', 'Kimi'), ('glm', 'GLM'), ('openrouter', 'OpenRouter')])),
                ('base_url', models.CharField(blank=True, max_length=500, verbose_name='address')),
                ('api_key', core.encryption.EncryptedTextField(blank=True, verbose_name='API key')),
                ('enabled', models.BooleanField(default=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Model',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=200, unique=True)),
                ('label', models.CharField(max_length=200)),
                ('window', models.PositiveIntegerField(help_text='Tokens that the model can hold.', validators=[django.core.validators.MinValueValidator(512), django.core.validators.MaxValueValidator(100000000)])),
                ('default', models.BooleanField(default=False)),
                ('reads_images', models.BooleanField(default=False)),
                ('reads_pdfs', models.BooleanField(default=False, help_text='Or it gets their text.', verbose_name='reads PDFs')),
                ('levels', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(choices=[('easy', 'Easy'), ('normal', 'Normal'), ('hard', 'Hard')]), blank=True, default=list, help_text='Subagents that are asked for by these levels may run on it.', size=None)),
                ('input_price', models.FloatField(blank=True, help_text='US dollars a million tokens. Empty means the published price, if one is known.', null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000)])),
                ('cached_price', models.FloatField(blank=True, help_text='US dollars a million tokens. Empty means the published price, if one is known.', null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000)])),
                ('output_price', models.FloatField(blank=True, help_text='US dollars a million tokens. Empty means the published price, if one is known.', null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000)])),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('default', True)), fields=('default',), name='one_default_model')],
            },
        ),
        migrations.CreateModel(
            name='Usage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('person_id', models.UUIDField()),
                ('workspace_id', models.UUIDField()),
                ('run_id', models.UUIDField(db_index=True)),
                ('purpose', models.CharField(choices=[('reply', 'Reply'), ('summary', 'Summary'), ('title', 'Title'), ('image', 'Image')])),
                ('model', models.CharField()),
                ('provider', models.CharField()),
                ('input', models.PositiveIntegerField()),
                ('cached', models.PositiveIntegerField()),
                ('output', models.PositiveIntegerField()),
                ('cost', models.FloatField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'verbose_name_plural': 'usage',
                'indexes': [models.Index(fields=['created_at'], name='usage_by_time'), models.Index(fields=['person_id', 'created_at'], name='usage_by_person'), models.Index(fields=['workspace_id', 'created_at'], name='usage_by_workspace'), models.Index(fields=['model', 'created_at'], name='usage_by_model'), models.Index(fields=['provider', 'created_at'], name='usage_by_provider'), models.Index(condition=models.Q(('purpose', 'reply'), _negated=True), fields=['purpose', 'created_at'], name='side_calls')],
            },
        ),
        migrations.CreateModel(
            name='LocalModel',
            fields=[
                ('id', models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ('repo', models.CharField(blank=True, help_text='On the model hub.', max_length=200)),
                ('file', models.CharField(help_text='In the repo, or else a path on the server.', max_length=1000)),
                ('status', models.CharField(choices=[('installing', 'Installing'), ('downloading', 'Downloading'), ('loading', 'Loading'), ('ready', 'Ready'), ('stopped', 'Stopped'), ('failed', 'Failed')])),
                ('done_bytes', models.PositiveBigIntegerField(default=0)),
                ('total_bytes', models.PositiveBigIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('attempt', models.UUIDField(default=uuid.uuid4)),
                ('leased_until', models.DateTimeField(null=True)),
                ('provider', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='local', to='providers.provider')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('id', 1)), name='one_local_model')],
            },
        ),
        migrations.CreateModel(
            name='Route',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(help_text="The provider's id for the model.", max_length=200)),
                ('order', models.PositiveSmallIntegerField(default=0)),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='routes', to='providers.model')),
                ('provider', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='routes', to='providers.provider')),
            ],
            options={
                'ordering': ['order', 'id'],
                'constraints': [models.UniqueConstraint(fields=('model', 'provider'), name='route_once')],
            },
        ),
    ]
