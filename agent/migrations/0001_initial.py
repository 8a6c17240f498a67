import agent.models.truth
import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import infrastructure.encryption
import infrastructure.leases
import uuid
from decimal import Decimal
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('tickets', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Alert',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fingerprint', models.CharField(max_length=150, unique=True)),
                ('title', models.CharField(max_length=200)),
                ('description', models.TextField(blank=True)),
                ('public_title', models.CharField(blank=True, max_length=200)),
                ('keywords', models.JSONField(default=list)),
                ('status', models.CharField(choices=[('firing', 'Firing'), ('resolved', 'Resolved')], default='firing', max_length=10)),
                ('count', models.PositiveBigIntegerField(default=0)),
                ('last_seen_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='CustomTool',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64, unique=True, verbose_name='Name')),
                ('label', models.CharField(max_length=80, verbose_name='Label')),
                ('description', models.TextField(max_length=2000, verbose_name='Description')),
                ('schema', models.JSONField(default=dict, verbose_name='Arguments')),
                ('tier', models.CharField(choices=[('read', 'Read'), ('business', 'Business'), ('high_risk', 'High-risk')], default='business', max_length=10, verbose_name='Tier')),
                ('scope', models.CharField(choices=[('staff', 'Staff only'), ('customer', 'Bound to the customer'), ('public', 'Public')], default='staff', max_length=10, verbose_name='Scope')),
                ('bound_argument', models.CharField(blank=True, max_length=64, verbose_name="Customer's argument")),
                ('amount_argument', models.CharField(blank=True, max_length=64, verbose_name="Amount's argument")),
                ('currency', models.CharField(blank=True, max_length=64, verbose_name='Currency')),
                ('effect', models.CharField(blank=True, choices=[('refund', 'Money has gone back'), ('cancellation', 'Something is cancelled'), ('replacement', 'A replacement is sent'), ('return', 'A return is accepted'), ('exchange', 'An exchange is made'), ('address', 'An address is changed'), ('account', 'An account is changed')], max_length=20, verbose_name='What a reply may claim')),
                ('preview', models.CharField(blank=True, max_length=200, verbose_name='Preview sentence')),
                ('is_on', models.BooleanField(default=False, verbose_name='On')),
                ('kind', models.CharField(choices=[('http', 'HTTP'), ('script', 'Script'), ('mcp', 'MCP')], max_length=10)),
                ('target', models.JSONField(default=dict)),
                ('secret_headers', infrastructure.encryption.EncryptedField(blank=True)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Proposal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('pending', 'Awaiting approval'), ('executing', 'Approved'), ('executed', 'Done'), ('failed', 'Failed'), ('rejected', 'Rejected'), ('stale', 'Out of date'), ('expired', 'Expired')], default='pending', max_length=10)),
                ('version', models.PositiveIntegerField(default=1)),
                ('drafted_through', models.BigIntegerField(default=0)),
                ('reply', models.TextField(blank=True)),
                ('recipient', models.EmailField(blank=True, max_length=254)),
                ('is_edited', models.BooleanField(default=False)),
                ('replaced_reply', models.TextField(blank=True)),
                ('is_reply_held', models.BooleanField(default=False)),
                ('is_raised_again', models.BooleanField(default=False)),
                ('reasoning', models.TextField(blank=True)),
                ('confirmation_asked_at', models.DateTimeField(null=True)),
                ('confirmed', models.JSONField(default=list)),
                ('decided_at', models.DateTimeField(null=True)),
                ('reason', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('checked_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=infrastructure.leases.after_grace)),
                ('api_key', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='accounts.apikey')),
                ('decided_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('inquiry', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='proposals', to='tickets.inquiry')),
                ('messages', models.ManyToManyField(related_name='proposals', to='tickets.message')),
                ('requester', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('resumes', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='agent.proposal')),
            ],
        ),
        migrations.CreateModel(
            name='Spending',
            fields=[
                ('day', models.DateField(primary_key=True, serialize=False)),
                ('cost', models.DecimalField(decimal_places=8, default=Decimal('0'), max_digits=14)),
            ],
        ),
        migrations.CreateModel(
            name='ApprovalSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('remind_minutes', models.PositiveIntegerField(default=60, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10080)])),
                ('escalate_minutes', models.PositiveIntegerField(default=240, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10080)])),
                ('low_risk_sums', models.JSONField(default=dict)),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('pk', 1)), name='one_approval_setup')],
            },
        ),
        migrations.CreateModel(
            name='AssistantSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('policy', models.TextField(blank=True, max_length=20000)),
                ('tone', models.TextField(blank=True, max_length=1000)),
                ('most_steps', models.PositiveSmallIntegerField(default=15, validators=[django.core.validators.MinValueValidator(3), django.core.validators.MaxValueValidator(25)])),
                ('planned_intents', models.JSONField(default=list)),
                ('reflected_intents', models.JSONField(default=list)),
                ('has_ticket_specialist', models.BooleanField(default=False)),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('pk', 1)), name='one_assistant')],
            },
        ),
        migrations.CreateModel(
            name='Escalation',
            fields=[
                ('proposal', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='escalation', serialize=False, to='agent.proposal')),
                ('rung', models.PositiveSmallIntegerField(choices=[(0, 'Owner'), (1, 'Agents'), (2, 'Supervisors'), (3, 'Admins')])),
                ('reached_at', models.DateTimeField()),
                ('is_reminded', models.BooleanField(default=False)),
                ('told', models.JSONField(default=list)),
                ('version', models.PositiveIntegerField()),
                ('staff_stamp', models.CharField(max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name='Grant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('tools', models.JSONField()),
                ('ceiling', models.DecimalField(decimal_places=3, max_digits=15)),
                ('currency', models.CharField(max_length=3)),
                ('uses', models.PositiveSmallIntegerField()),
                ('expires_at', models.DateTimeField()),
                ('revoked_at', models.DateTimeField(null=True)),
                ('holder', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='grants', to=settings.AUTH_USER_MODEL)),
                ('issued_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Action',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField(default=0)),
                ('tool', models.CharField(max_length=64)),
                ('arguments', models.JSONField()),
                ('preview', models.JSONField()),
                ('status', models.CharField(choices=[('staged', 'Not done yet'), ('awaiting_person', 'To do in the shop'), ('in_flight', 'Under way'), ('unknown', 'Outcome unknown'), ('done', 'Done'), ('failed', 'Failed'), ('skipped', 'Not done')], db_index=True, default='staged', max_length=16)),
                ('is_dropped', models.BooleanField(default=False)),
                ('is_exception', models.BooleanField(default=False)),
                ('stake', models.DecimalField(decimal_places=3, default=Decimal('0'), max_digits=15)),
                ('currency', models.CharField(blank=True, max_length=3)),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('due_at', models.DateTimeField(null=True)),
                ('is_reminded', models.BooleanField(default=False)),
                ('reference', models.CharField(blank=True, max_length=200)),
                ('error', models.TextField(blank=True)),
                ('order', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='actions', to='tickets.order')),
                ('owner', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('proposal', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='actions', to='agent.proposal')),
                ('grant', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='actions', to='agent.grant')),
            ],
            options={
                'ordering': ['position', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='Intent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.SlugField(unique=True)),
                ('name', models.CharField(max_length=50, verbose_name='Name')),
                ('path', models.CharField(choices=[('workflow', 'Workflow'), ('agent', 'Model loop'), ('person', 'A person')], default='agent', max_length=10, verbose_name='Goes to')),
                ('priority', models.CharField(choices=[('normal', 'Normal'), ('urgent', 'Urgent')], default='normal', max_length=10, verbose_name='Urgency')),
                ('team', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='accounts.team', verbose_name='Team')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Example',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('inquiry', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='tickets.inquiry')),
                ('intent', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='examples', to='agent.intent')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Lesson',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(db_index=True, max_length=400)),
                ('terms', models.JSONField(default=list)),
                ('intents', models.JSONField(blank=True, default=list)),
                ('tools', models.JSONField(blank=True, default=list)),
                ('source', models.CharField(choices=[('rejection', 'From a rejection'), ('edit', 'From an edit'), ('staff', 'Written by staff')], default='staff', max_length=10)),
                ('times_suggested', models.PositiveIntegerField(default=1)),
                ('times_recalled', models.PositiveBigIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('confirmed_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('proposal', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='lessons', to='agent.proposal')),
            ],
        ),
        migrations.CreateModel(
            name='OutsideCall',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('epoch', models.PositiveIntegerField(default=0)),
                ('held_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=infrastructure.leases.after_grace)),
                ('sent_at', models.DateTimeField(null=True)),
                ('is_accepted', models.BooleanField(default=False)),
                ('reference', models.CharField(blank=True, max_length=200)),
                ('tries', models.PositiveIntegerField(default=0)),
                ('is_announced', models.BooleanField(default=False)),
                ('action', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='outside_call', to='agent.action')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Provider',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_on', models.BooleanField(default=True)),
                ('preset', models.CharField(default='openai', max_length=20, verbose_name='Service')),
                ('base_url', models.CharField(blank=True, max_length=300, verbose_name='Address')),
                ('api', models.CharField(blank=True, choices=[('chat', 'Chat Completions'), ('responses', 'Responses')], max_length=10, verbose_name='API')),
                ('key', infrastructure.encryption.EncryptedField(blank=True)),
                ('model', models.CharField(blank=True, max_length=100, verbose_name='Main model')),
                ('small_model', models.CharField(blank=True, max_length=100, verbose_name='Small model')),
                ('transcription_model', models.CharField(blank=True, max_length=100, verbose_name='Transcription model')),
                ('sees_images', models.BooleanField(default=False, verbose_name='The main model can see images')),
                ('input_price', models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='Input')),
                ('cached_price', models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='Cached input')),
                ('output_price', models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='Output')),
                ('small_input_price', models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='Input')),
                ('small_cached_price', models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='Cached input')),
                ('small_output_price', models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='Output')),
                ('daily_cap', models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='Daily cap')),
                ('fault', models.TextField(blank=True)),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('pk', 1)), name='one_provider')],
            },
        ),
        migrations.CreateModel(
            name='ReplyCheck',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('epoch', models.PositiveIntegerField(default=0)),
                ('held_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=infrastructure.leases.after_grace)),
                ('subject', models.CharField(max_length=64)),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('passed', 'Passed'), ('objected', 'Objected'), ('overruled', 'Overruled'), ('unanswered', 'Unanswered')], db_index=True, default='waiting', max_length=10)),
                ('objection', models.TextField(blank=True)),
                ('waits_until', models.DateTimeField(default=agent.models.truth.end_of_patience)),
                ('proposal', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='reply_check', to='agent.proposal')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ReplyTemplate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=50)),
                ('language', models.CharField(max_length=10)),
                ('text', models.TextField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('key', 'language'), name='one_wording_a_language')],
            },
        ),
        migrations.CreateModel(
            name='Reservation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('order', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='reservation', to='tickets.order')),
                ('proposal', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reservations', to='agent.proposal')),
            ],
        ),
        migrations.CreateModel(
            name='Routing',
            fields=[
                ('inquiry', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='tickets.inquiry')),
                ('reason', models.TextField(blank=True)),
                ('text', models.TextField(blank=True)),
                ('corrected_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('example', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='agent.example')),
            ],
        ),
        migrations.CreateModel(
            name='Rule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80, verbose_name='Name')),
                ('phrases', models.TextField(blank=True, max_length=2000, verbose_name='Phrases')),
                ('senders', models.TextField(blank=True, max_length=2000, verbose_name='Senders')),
                ('is_urgent', models.BooleanField(default=False, verbose_name='Mark it urgent')),
                ('intent', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='agent.intent', verbose_name='Intent')),
                ('team', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='accounts.team', verbose_name='Team')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('epoch', models.PositiveIntegerField(default=0)),
                ('held_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=infrastructure.leases.after_grace)),
                ('trigger', models.CharField(choices=[('message', 'The customer wrote'), ('request', 'A person asked'), ('review', 'A high-risk card needed a review'), ('alert', 'An alert came in'), ('schedule', 'It was scheduled'), ('stale', 'Its card went stale'), ('rejection', 'Its card was rejected')], max_length=10)),
                ('instruction', models.TextField(blank=True)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('waiting', 'Waiting on its card'), ('done', 'Done'), ('handed_over', 'Handed over'), ('superseded', 'Superseded')], default='queued', max_length=12)),
                ('path', models.CharField(blank=True, choices=[('workflow', 'Workflow'), ('agent', 'Model loop'), ('person', 'A person')], max_length=10)),
                ('intent', models.CharField(blank=True, max_length=50)),
                ('stop_reason', models.CharField(blank=True, choices=[('no_model', 'No workflow fits, and no model is connected.'), ('for_a_person', 'Messages of this kind go to a person.'), ('declined', 'The workflow could not handle this.'), ('hand_over', 'This needs a person.'), ('step_limit', 'The assistant used all its steps without finishing.'), ('token_budget', 'The assistant used all its tokens without finishing.'), ('repeating', 'The assistant kept making the same calls:'), ('nothing_new', 'The assistant found nothing new in three steps.'), ('tool_failures', "The assistant's calls failed twice in a row."), ('model_failed', 'The model gave no usable answer.'), ('false_claim', 'The draft claimed something that is not so.'), ('crashed', 'The assistant ran into an error.'), ('rejected', 'Its card was rejected.'), ('expired', 'Nobody decided its card in seven days.'), ('action_failed', 'An approved action could not be carried out.'), ('shop_unreachable', 'The assistant could not see the orders.'), ('stale', 'What its card showed has changed.'), ('taken_back', 'The customer seems to have taken their request back.'), ('new_message', 'The customer wrote again.'), ('newer_event', 'A newer alert or scheduled run took its place.'), ('person', 'A person stepped in.')], max_length=20)),
                ('stop_detail', models.TextField(blank=True)),
                ('answer', models.TextField(blank=True)),
                ('progress', models.JSONField(null=True)),
                ('withdrawn', models.JSONField(default=list)),
                ('prompt_tokens', models.PositiveBigIntegerField(default=0)),
                ('completion_tokens', models.PositiveBigIntegerField(default=0)),
                ('cost', models.DecimalField(decimal_places=8, default=Decimal('0'), max_digits=14)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(null=True)),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('alert', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='runs', to='agent.alert')),
                ('inquiry', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='tickets.inquiry')),
                ('parent', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='children', to='agent.run')),
            ],
        ),
        migrations.CreateModel(
            name='RiskReview',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_done', models.BooleanField(default=False)),
                ('level', models.CharField(choices=[('low', 'Low risk'), ('medium', 'Medium risk'), ('high', 'High risk')], max_length=10)),
                ('findings', models.JSONField(default=list)),
                ('opinion', models.TextField(blank=True)),
                ('proposal', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='review', to='agent.proposal')),
                ('run', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='review', to='agent.run')),
            ],
        ),
        migrations.AddField(
            model_name='proposal',
            name='run',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='proposals', to='agent.run'),
        ),
        migrations.AddField(
            model_name='action',
            name='run',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='actions', to='agent.run'),
        ),
        migrations.CreateModel(
            name='Schedule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('job', models.CharField(choices=[('chase_unshipped', 'Chase orders that are late to ship'), ('instruction', 'Follow an instruction (needs a model)')], default='chase_unshipped', max_length=20)),
                ('instruction', models.TextField(blank=True, max_length=4000)),
                ('every', models.CharField(choices=[('hour', 'Every hour'), ('day', 'Every day'), ('weekday', 'Monday to Friday'), ('monday', 'Every Monday')], default='day', max_length=10)),
                ('at', models.TimeField()),
                ('zone', models.CharField(max_length=64)),
                ('is_active', models.BooleanField(default=True)),
                ('next_at', models.DateTimeField()),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.AddField(
            model_name='run',
            name='schedule',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='runs', to='agent.schedule'),
        ),
        migrations.CreateModel(
            name='Step',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('lane', models.PositiveIntegerField(default=0)),
                ('kind', models.CharField(choices=[('route', 'Routing'), ('context', 'Context'), ('model', 'Model'), ('tool', 'Tool'), ('check', 'Reply check'), ('note', 'Note'), ('memory', 'Memory'), ('summary', 'Summary'), ('plan', 'Plan'), ('reflection', 'Reflection'), ('opinion', 'Small model')], max_length=10)),
                ('name', models.CharField(blank=True, max_length=100)),
                ('sent', models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('answered', models.JSONField(default=dict)),
                ('failed', models.BooleanField(default=False)),
                ('traceback', models.TextField(blank=True)),
                ('prompt_tokens', models.PositiveBigIntegerField(default=0)),
                ('completion_tokens', models.PositiveBigIntegerField(default=0)),
                ('cost', models.DecimalField(decimal_places=8, default=Decimal('0'), max_digits=14)),
                ('cached_tokens', models.PositiveBigIntegerField(default=0)),
                ('started_at', models.DateTimeField()),
                ('duration_ms', models.FloatField()),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='agent.run')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('intents', models.TextField(blank=True)),
                ('tools', models.TextField(blank=True)),
                ('outcome', models.CharField(choices=[('approved', 'Approved unchanged'), ('edited', 'Approved after an edit'), ('rejected', 'Rejected'), ('failed', 'Failed')], max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('proposal', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='case', to='agent.proposal')),
            ],
            options={
                'indexes': [models.Index(fields=['intents', '-id'], name='similar_cases')],
            },
        ),
        migrations.AddIndex(
            model_name='proposal',
            index=models.Index(fields=['status', 'created_at'], name='approval_queue'),
        ),
        migrations.AddConstraint(
            model_name='proposal',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'pending')), fields=('inquiry',), name='one_waiting_card'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['status', 'due_at'], name='runs_due'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('status__in', ('queued', 'running', 'waiting'))), fields=('inquiry',), name='one_live_run_inquiry'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('status__in', ('queued', 'running', 'waiting'))), fields=('alert',), name='one_live_run_alert'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('status__in', ('queued', 'running', 'waiting'))), fields=('schedule',), name='one_live_run_schedule'),
        ),
        migrations.AddConstraint(
            model_name='step',
            constraint=models.UniqueConstraint(fields=('run', 'number'), name='one_step_a_number'),
        ),
    ]
