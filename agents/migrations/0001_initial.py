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
    ]
