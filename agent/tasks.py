from celery import shared_task

from agent.approvals import reminders
from agent.autopilot import deciding, health, offering
from agent.evaluation import control, running
from agent.events import schedules
from agent.mcp_client import watching
from agent.privacy import cleanup, retention
from agent.proposals import execution, outside, upkeep
from agent.reports.summaries import keeping as summaries
from agent.router import learning
from agent.runs import runner
from agent.status import watching as status
from agent.truth import rechecks
from agent.webhooks import delivery, outbox
from agent.whatif import control as what_ifs
from agent.whatif import running as reruns
from infrastructure.turns import in_turn


@shared_task
def work_on_run(run_id: int) -> None:
    in_turn(runner.work_on, run_id)


@shared_task
def execute_proposal(proposal_id: int) -> None:
    execution.execute(proposal_id)


@shared_task
def consider_card(card_id: int) -> None:
    deciding.consider(card_id)


@shared_task
def review_autopilot() -> None:
    health.review_all()


@shared_task
def call_outside(call_id: int) -> None:
    outside.work_on(call_id)


@shared_task
def check_reply(check_id: int) -> None:
    in_turn(rechecks.carry_out, check_id)


@shared_task
def sweep() -> None:
    execution.sweep()
    offering.sweep()
    outside.sweep()
    runner.sweep()
    rechecks.sweep()


@shared_task
def note_schedule() -> None:
    status.note_schedule()


@shared_task
def train_router() -> None:
    learning.catch_up()


@shared_task
def update_summaries() -> None:
    summaries.catch_up()


@shared_task
def tidy_cards() -> None:
    upkeep.tidy()


@shared_task
def start_schedules() -> None:
    schedules.start_due()


@shared_task
def remind_approvers() -> None:
    reminders.send_due()


@shared_task
def sweep_webhooks() -> None:
    outbox.sweep()


@shared_task
def deliver_webhooks(endpoint_id: int) -> None:
    delivery.deliver_due(endpoint_id)


@shared_task
def forget_old_webhooks() -> None:
    outbox.forget_old()


@shared_task
def sweep_mcp_servers() -> None:
    watching.sweep()


@shared_task
def check_mcp_server(server_id: int) -> None:
    watching.check(server_id)


@shared_task
def run_evaluation(evaluation_id: int) -> None:
    running.work_on(evaluation_id)


@shared_task
def run_what_if(what_if_id: int) -> None:
    reruns.work_on(what_if_id)


@shared_task
def sweep_evaluations() -> None:
    control.EVALUATIONS.sweep()
    what_ifs.WHAT_IFS.sweep()


@shared_task
def expire_traces() -> None:
    retention.sweep()


@shared_task
def clean_up_erasure(cleanup_id: int) -> None:
    cleanup.work_on(cleanup_id)


@shared_task
def sweep_erasures() -> None:
    cleanup.sweep()
