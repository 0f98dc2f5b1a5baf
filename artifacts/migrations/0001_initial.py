import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('conversations', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('artifact', models.PositiveIntegerField(help_text='Its number within the conversation.')),
                ('number', models.PositiveIntegerField()),
                ('entry', models.PositiveIntegerField(help_text='The number of the call that presented it.')),
                ('path', models.TextField()),
                ('title', models.CharField(max_length=200)),
                ('kind', models.CharField()),
                ('folder', models.BooleanField()),
                ('size', models.PositiveBigIntegerField()),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='conversations.conversation')),
            ],
        ),
        migrations.CreateModel(
            name='VersionFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('path', models.TextField(help_text="Within the folder, or else the file's name.")),
                ('size', models.PositiveBigIntegerField()),
                ('digest', models.CharField()),
                ('key', models.CharField(db_index=True, help_text='Where the storage has its content.')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='artifacts.version')),
            ],
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('conversation', 'artifact', 'number'), name='version_number'),
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('conversation', 'entry'), name='presented_once'),
        ),
    ]
