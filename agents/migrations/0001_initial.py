import core.encryption
import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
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
    ]
