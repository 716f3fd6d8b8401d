import random

import pytest
from stonezero._cluster.plan import FIRST_LATE_SECONDS, Order, Plan


@pytest.mark.parametrize("seed", range(50))
def test_every_game_is_delivered_once_and_in_order_whatever_workers_do(seed):
    generator, plan, now = random.Random(seed), Plan(), 0.0
    sizes = [generator.randint(1, 300) for _ in range(5)]
    plan.orders.extend(Order(number, 0, b"", "", games) for number, games in enumerate(sizes))
    held, delivered = [], []
    for _ in range(20_000):
        now += generator.expovariate(3)
        worker = generator.choice("abcd")
        if part := plan.take(worker, generator.randint(1, 9), now):
            assert (worker, part) not in held
            held.append((worker, part))
        if held and generator.random() < 0.6:
            worker, part = held.pop(generator.randrange(len(held)))
            if generator.random() < 0.7:  # or else it died
                plan.finish(part, worker, worker.encode(), generator.random(), now)
            del part.holders[worker]
        for order in plan.deliveries():
            assert all(each.result == each.player.encode() for each in order.parts)
            games = [each.first + i for each in order.parts for i in range(each.games)]
            delivered.append((order.number, games))
        if not plan.orders:
            break
    assert delivered == [(number, list(range(games))) for number, games in enumerate(sizes)]


def test_a_part_goes_out_again_only_when_late_and_its_first_result_counts():
    plan = Plan()
    plan.orders.append(Order(0, 0, b"", "", 16))
    part = plan.take("slow", 2, now=0)
    assert plan.take("quick", 2, now=1) is None
    late = FIRST_LATE_SECONDS + 1
    assert plan.take("slow", 2, late) is None
    assert plan.take("quick", 2, late) is part
    plan.finish(part, "quick", b"first", 1, late + 1)
    plan.finish(part, "slow", b"second", 1, late + 2)
    assert [each.result for order in plan.deliveries() for each in order.parts] == [b"first"]
