"""A synthetic customer table. Spending and visits determine the tier; the other columns are noise."""

import datetime
import random

HEADER = ["客户编号", "注册日期", "城市", "渠道", "年龄", "年消费额", "到店次数", "备注", "等级"]
TIERS = {"普通": (3000, 8), "银卡": (6000, 16), "金卡": (9000, 24)}
CITIES = ["北京", "上海", "广州", "深圳", "成都", "杭州"]
CHANNELS = ["门店", "网店", "电话"]


def generate_customers(numbers):
    """Return one row, including the true tier, per customer number. The number seeds the row."""
    return [_generate_customer(number, random.Random(number)) for number in numbers]


def _generate_customer(number, rng):
    tier = rng.choice(list(TIERS))
    spending, visits = TIERS[tier]
    return [
        f"{number:05}",
        datetime.date(2020, 1, 1) + datetime.timedelta(rng.randrange(1500)),
        rng.choice(CITIES),
        rng.choice(CHANNELS) if rng.random() > 0.03 else "",
        rng.randint(18, 80) if rng.random() > 0.05 else "",
        round(rng.gauss(spending, 1100), 2),
        max(0, round(rng.gauss(visits, 3))),
        rng.choice([f"=回访{number}", f"已联系, 工单{number}"]) if rng.random() < 0.02 else "",
        tier,
    ]
