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
            name='Origin',
            fields=[
                ('conversation', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='conversations.conversation')),
                ('digest', models.CharField(help_text='Of its importer, workspace and content.', unique=True)),
            ],
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('status', models.CharField(choices=[('uploading', 'Uploading'), ('queued', 'Queued'), ('reading', 'Reading'), ('completed', 'Completed'), ('stopped', 'Stopped'), ('failed', 'Failed')], default='uploading')),
                ('size', models.PositiveBigIntegerField()),
                ('parts', models.PositiveIntegerField(default=0, help_text='Those that have arrived.')),
                ('stored', models.BooleanField(default=True, help_text='Storage may still hold some of them.')),
                ('source', models.CharField(blank=True, choices=[('cubeplex', 'CubePlex'), ('chatgpt', 'ChatGPT'), ('open_webui', 'Open WebUI')])),
                ('progress', models.FloatField(default=0, help_text='The share of the file that has been read.')),
                ('added', models.PositiveIntegerField(default=0)),
                ('skipped', models.PositiveIntegerField(default=0, help_text='They were here already.')),
                ('failed', models.PositiveIntegerField(default=0)),
                ('left_out', models.PositiveIntegerField(default=0, help_text='Messages on far branches.')),
                ('problems', models.JSONField(default=list)),
                ('error', models.TextField(blank=True)),
                ('attempt', models.PositiveIntegerField(default=0, help_text='Raised by each claim.')),
                ('crashes', models.PositiveIntegerField(default=0, help_text='Claims since it last got on.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('active_at', models.DateTimeField(default=django.utils.timezone.now, help_text="A worker's lease, too.")),
                ('ended_at', models.DateTimeField(null=True)),
                ('importer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.workspace')),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('ended_at', None)), fields=('importer', 'workspace'), name='one_import_at_a_time')],
            },
        ),
    ]
