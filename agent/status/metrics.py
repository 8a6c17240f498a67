"""The readings in Prometheus's text format. They come from the database, so any process serves."""

from collections.abc import Iterator

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from agent.status import parts, queues, records
from agent.status.readings import Gauge

CONTENT_TYPE = CONTENT_TYPE_PLAIN_0_0_4


class _Desk(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        readings = parts.read()
        unwell = {reading.part: float(reading.is_unwell) for reading in readings}
        gauges = [
            Gauge("unwell", "1 if the status page shows trouble with this part.", unwell, "part"),
            *(gauge for reading in readings for gauge in reading.gauges),
            *queues.for_people(),
            records.recent_events(),
        ]
        return map(_family, gauges)


def as_text() -> bytes:
    return generate_latest(_Desk())


def _family(gauge: Gauge) -> GaugeMetricFamily:
    name = f"countersign_{gauge.name}"
    if not isinstance(gauge.values, dict):
        return GaugeMetricFamily(name, gauge.help, float(gauge.values))
    family = GaugeMetricFamily(name, gauge.help, labels=[gauge.label])
    for label, value in gauge.values.items():
        family.add_metric([label], value)
    return family
