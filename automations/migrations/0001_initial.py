import core.encryption
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('conversations', '0001_initial'),
        ('workspaces', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Automation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=100)),
                ('prompt', models.TextField(max_length=20000)),
                ('trigger', models.CharField(choices=[('cron', 'Cron'), ('interval', 'Interval'), ('once', 'Once'), ('webhook', 'Webhook')])),
                ('cron', models.CharField(blank=True, help_text='Five fields, for `cron`.', max_length=200)),
                ('every_minutes', models.PositiveIntegerField(blank=True, help_text='For `interval`.', null=True)),
                ('at', models.DateTimeField(blank=True, null=True)),
                ('time_zone', models.CharField(max_length=64)),
                ('secret', core.encryption.EncryptedTextField(blank=True)),
                ('permissions', models.CharField(choices=[('read_only', 'Read only'), ('ask', 'Ask'), ('auto', 'Auto')], default='ask')),
                ('model', models.CharField(blank=True, help_text='By default, the usual one.', max_length=200)),
                ('paused', models.BooleanField(default=False)),
                ('next_at', models.DateTimeField(db_index=True, null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('conversation', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='conversations.conversation')),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='automations', to='workspaces.member')),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.project')),
                ('workspace', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Completion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fingerprint', models.CharField(help_text="A digest of the request's body.")),
                ('key', models.CharField(blank=True, help_text='Its Idempotency-Key.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('conversation', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='conversations.conversation')),
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='conversations.run')),
                ('token', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspaces.token')),
            ],
        ),
        migrations.CreateModel(
            name='Firing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cause', models.CharField(choices=[('schedule', 'Schedule'), ('webhook', 'Webhook'), ('manual', 'Manual')])),
                ('delivery', models.CharField(blank=True, help_text='The id of the webhook that it accepted.')),
                ('message', models.UUIDField(null=True)),
                ('problem', models.TextField(blank=True, help_text='Why nothing was sent.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('automation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='firings', to='automations.automation')),
                ('conversation', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='conversations.conversation')),
            ],
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('url', core.encryption.EncryptedTextField(max_length=1000)),
                ('events', models.JSONField()),
                ('secret', core.encryption.EncryptedTextField()),
                ('enabled', models.BooleanField(default=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='webhooks', to='workspaces.member')),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='webhooks', to='workspaces.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='WebhookDelivery',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('event', models.CharField()),
                ('body', models.TextField(help_text='The JSON that is signed and sent.')),
                ('status', models.CharField(choices=[('pending', 'Pending'), ('delivered', 'Delivered'), ('failed', 'Failed')], default='pending')),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, help_text='Of its next try.', null=True)),
                ('tries', models.PositiveSmallIntegerField(default=0, help_text='Since it was last queued.')),
                ('log', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('conversation', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='conversations.conversation')),
                ('webhook', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='deliveries', to='automations.webhook')),
            ],
            options={
                'verbose_name_plural': 'webhook deliveries',
            },
        ),
        migrations.AddConstraint(
            model_name='automation',
            constraint=models.CheckConstraint(condition=models.Q(('conversation', None), ('project', None), _connector='OR'), name='one_destination'),
        ),
        migrations.AddConstraint(
            model_name='automation',
            constraint=models.CheckConstraint(condition=models.Q(('paused', False), ('next_at', None), _connector='OR'), name='not_due_while_paused'),
        ),
        migrations.AddIndex(
            model_name='completion',
            index=models.Index(fields=['token', 'fingerprint'], name='completion_repeats'),
        ),
        migrations.AddConstraint(
            model_name='completion',
            constraint=models.UniqueConstraint(condition=models.Q(('key', ''), _negated=True), fields=('token', 'key'), name='completion_once'),
        ),
        migrations.AddConstraint(
            model_name='firing',
            constraint=models.UniqueConstraint(condition=models.Q(('delivery', ''), _negated=True), fields=('automation', 'delivery'), name='webhook_fires_once'),
        ),
        migrations.AddIndex(
            model_name='webhookdelivery',
            index=models.Index(fields=['webhook', '-created_at'], name='delivery_log'),
        ),
        migrations.AddIndex(
            model_name='webhookdelivery',
            index=models.Index(condition=models.Q(('due_at__isnull', False)), fields=['webhook', 'due_at'], name='deliveries_due'),
        ),
        migrations.AddConstraint(
            model_name='webhookdelivery',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('due_at__isnull', False), ('status', 'pending')), models.Q(models.Q(('status', 'pending'), _negated=True), ('due_at', None)), _connector='OR'), name='due_while_pending'),
        ),
    ]
