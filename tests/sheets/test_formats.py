from datetime import UTC, datetime
from decimal import Decimal

from tickets.imports.sheets.reading import look_at

SHOPIFY = """\
Name,Email,Financial Status,Fulfillment Status,Currency,Shipping,Total,Created at,\
Lineitem quantity,Lineitem name,Lineitem price,Lineitem discount,Shipping Name,Shipping Zip,\
Cancelled at,Refunded Amount,Outstanding Balance
#1,a@example.com,partially_refunded,fulfilled,USD,5.00,41.00,2024-05-01 09:00:00 -0400,\
2,Mug,10.00,4.00,Ann Lee,'01234,,8.00,0.00
#1,a@example.com,,,,,,2024-05-01 09:00:00 -0400,1,Pot,20.00,0.00,,,,,
#1,a@example.com,,,,,,2024-05-01 09:00:00 -0400,0,Lid,3.00,0.00,,,,,
#2,,pending,unfulfilled,USD,0.00,9.00,2024-05-02 09:00:00 -0400,1,Mug,9.00,0.00,,,,0.00,9.00
#3,,partially_paid,partial,USD,0.00,9.00,2024-05-02 09:00:00 -0400,1,Mug,9.00,0.00,,,,0.00,6.00
#4,,refunded,unfulfilled,USD,0.00,9.00,2024-05-02 09:00:00 -0400,1,Mug,9.00,0.00,,,\
2024-05-03 09:00:00 -0400,9.00,0.00
"""
WOOCOMMERCE = """\
order_id,order_number,order_date,status,order_total,order_currency,payment_method,customer_email,\
billing_first_name,billing_last_name,billing_email,refund_items,paid_date,line_item_1,line_item_2
7,W7,23-01-2024 10:00:00,wc-completed,29.60,EUR,stripe,,Jo,Berg,jo@example.com,\
amount:30.00|reason:late; sorry|date:2024-02-01;amount:5|reason:|date:2024-02-02,,\
name:Tea | green: fine|product_id:3|sku:TEA|quantity:3|total:18.00|sub_total:21.00|tax:3.60,\
name:Tin|product_id:4|sku:|quantity:1|total:8.00
8,W8,01-02-2024 10:00:00,processing,8.00,EUR,cod,,,,,,,name:Tin|quantity:1|total:8.00,
9,W9,2024-02-02 10:00:00,on-hold,8.00,EUR,bacs,,,,,,,name:Tin|quantity:1|total:8.00,
"""
TAOBAO = """\
"订单编号","买家会员名","买家应付货款","买家应付邮费","总金额","买家实际支付金额","订单状态",\
"收货人姓名","收货地址 ","联系手机","订单创建时间","订单付款时间 ","宝贝标题 ","宝贝种类 ",\
"物流单号 ","物流公司","宝贝总数量","修改后的收货地址"
="2024000000000000017","小茶壶","90.00","6.00","96.00","96.00","卖家已发货，等待买家确认",\
"王芳","旧路1号","'13800000000","2024-03-01 08:00:00","2024-03-01 08:01:00","水壶","1",\
"No:SF100","顺丰速运","2","新路2号"
="2024000000000000018","t**1","50.00","0.00","50.00","0.00","交易关闭",\
"李*","某路","138****0000","2024-03-01 09:00:00","","杯，盖","2","","","3","null"
"""
TMALL = """\
订单编号,总金额,买家实际支付金额,收货地址 ,订单创建时间,订单付款时间 ,退款金额
1,100.0,70.0,上海,2024-02-21 00:00:00,2024-02-21 00:01:00,30.0
2,40.0,0.0,北京,2024-02-21 00:00:00,2024-02-21 00:01:00,40.0
3,40.0,0.0,北京,2024-02-21 00:00:00,,0.0
"""


def standing(orders):
    return [(order["status"], order["paid"], order["refunded"]) for order in orders]


def test_each_shops_export_is_recognised(saved):
    files = [SHOPIFY, WOOCOMMERCE, TAOBAO, TMALL]

    formats = [look_at(saved(file), "orders").format for file in files]

    assert formats == ["Shopify", "WooCommerce", "Taobao or Tmall", "Taobao or Tmall"]


def test_shopify_says_what_was_paid_and_refunded(read):
    first, *_others = orders = read(SHOPIFY).clean

    assert standing(orders) == [
        ("shipped", 41, 8),
        ("pending", 0, 0),
        ("processing", 3, 0),
        ("cancelled", 9, 9),
    ]
    assert [(line["name"], line.get("total")) for line in first["lines"]] == [
        ("Mug", 16),
        ("Pot", None),
    ]
    assert first["shipping_address"] == {"name": "Ann Lee", "postal_code": "01234"}
    assert first["placed_at"] == datetime(2024, 5, 1, 13, tzinfo=UTC)


def test_woocommerce_is_unpacked_and_a_refund_above_the_total_is_kept(read):
    first, second, _third = orders = read(WOOCOMMERCE).clean

    assert standing(orders) == [
        ("shipped", Decimal("29.60"), 35),
        ("processing", 0, 0),
        ("pending", 0, 0),
    ]
    assert (first["number"], first["customer_email"]) == ("W7", "jo@example.com")
    assert first["lines"][0] == {
        "sku": "TEA",
        "name": "Tea | green: fine",
        "quantity": 3,
        "unit_price": 7,
        "total": Decimal("21.60"),
    }
    assert second["placed_at"].month == 2


def test_woocommerce_may_give_items_rows_of_their_own(read):
    header = "item_name,item_sku,item_quantity,item_total"
    own = "order_id,order_date,status,order_total,order_currency"

    [order] = read(f"{own},{header}\n7,2024-01-02,completed,8,EUR,Tin,T,2,8\n").clean

    assert order["lines"] == [
        {"sku": "T", "name": "Tin", "quantity": 2, "unit_price": 4, "total": 8}
    ]


def test_an_order_whose_payment_failed_may_yet_be_paid(read):
    assert standing(read(WOOCOMMERCE.replace("on-hold", "failed")).clean)[2] == ("pending", 0, 0)


def test_a_packed_cell_that_is_damaged_is_named(read):
    assert read(WOOCOMMERCE.replace("quantity:3", "quantity:x")).faults == [(2, "line_item_1")]


def test_taobao_is_read_from_gbk_with_its_buyer_and_parcel(read):
    first, masked = orders = read(TAOBAO.encode("gbk")).clean

    assert standing(orders) == [("shipped", 96, 0), ("cancelled", 0, 0)]
    assert first | {"lines": []} == {
        "number": "2024000000000000017",
        "status": "shipped",
        "currency": "CNY",
        "lines": [],
        "total": 96,
        "paid": 96,
        "refunded": 0,
        "shipping": 6,
        "shipping_address": "新路2号",
        "customer_email": "",
        "customer_name": "王芳",
        "customer_phone": "13800000000",
        "customer_marketplace_name": "小茶壶",
        "placed_at": datetime(2024, 3, 1, tzinfo=UTC),
        "shipments": [{"carrier": "顺丰速运", "tracking_number": "SF100"}],
    }
    assert first["lines"] == [{"name": "水壶", "quantity": 2, "unit_price": 45, "total": 90}]
    assert not {"customer_phone", "customer_marketplace_name"} & masked.keys()


def test_tmalls_refunds_are_not_taken_off_twice(read):
    assert standing(read(TMALL).clean) == [
        ("processing", 100, 30),
        ("cancelled", 40, 40),
        ("pending", 0, 0),
    ]


def test_the_same_customer_twice_is_one(read):
    file = (
        "\ufeffName,E-mail,Phone\nAnn,Ann@Example.com,\nAnn Lee,ann@example.com,+1 555 0100\nBo,,\n"
    )

    reading = read(file, "customers")

    assert reading.faults == [(4, "E-mail")]
    assert reading.records == [
        {
            "name": "Ann Lee",
            "contacts": [
                {"kind": "email", "value": "ann@example.com"},
                {"kind": "phone", "value": "+15550100"},
            ],
        }
    ]


def test_an_account_status_is_read_however_it_is_typed(read):
    rows = "a@example.org,Active.\nb@example.org,ａｃｔｉｖｅ\nc@example.org,gold\n"
    reading = read(f"email,account_status\n{rows}", "customers")

    assert [each["account_status"] for each in reading.records] == ["active", "active"]
    assert reading.faults == [(4, "account_status")]


def test_shopifys_customers_are_read(read):
    file = "First Name,Last Name,Email,Phone,Total Spent,Total Orders\nJo,Berg,,'+4930123456,5,1\n"

    assert read(file, "customers").clean == [
        {"name": "Jo Berg", "contacts": [{"kind": "phone", "value": "+4930123456"}]}
    ]


def test_shopifys_products_are_read_without_their_rows_of_images(read):
    file = """\
Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,\
Variant Inventory Qty,Variant Price,Image Src
mug,Mug,Size,S,MUG-S,shopify,-2,9.00,a.png
mug,,,L,,,0,11.00,
mug,,,,,,,,b.png
"""
    [mug] = read(file, "products", currency="EUR").clean

    assert mug["variants"] == [
        {"sku": "MUG-S", "price": 9, "stock": 0, "options": {"Size": "S"}},
        {"sku": "mug-L", "price": 11, "options": {"Size": "L"}},
    ]


def test_plain_products_have_options_and_no_sku_twice(read):
    file = (
        "code,name,sku,price,options\nm,Mug,M1,€9,Size: S; Colour: red\nt,Tin,T,€1,\nt,Tin,T,€2,\n"
    )

    reading = read(file, "products")

    assert reading.records[0]["variants"][0]["options"] == {"Size": "S", "Colour": "red"}
    assert [row for row, _column in reading.faults] == [3]


def test_articles_keep_their_lines_and_tell_their_language(read):
    file = (
        'title,body,public\nReturns,"## When?\r\n\r\nIn 30 days.",yes\n退货,三十天内可以退货。,\n'
    )

    assert read(file, "articles").clean == [
        {
            "title": "Returns",
            "body": "## When?\n\nIn 30 days.",
            "language": "en",
            "is_public": True,
        },
        {"title": "退货", "body": "三十天内可以退货。", "language": "zh"},
    ]


def test_shopify_without_the_amount_of_a_refund_is_not_taken_for_unrefunded(read):
    reading = read(
        "Name,Financial Status,Fulfillment Status,Currency,Total\n"
        "#1,refunded,fulfilled,USD,20.00\n#2,partially_refunded,fulfilled,USD,20.00\n"
    )

    assert (standing(reading.records), reading.faults) == ([("shipped", 20, 20)], [(3, "refunded")])


def test_a_column_chosen_in_a_shops_export_keeps_its_payments_and_refunds(read, saved):
    chosen = look_at(saved(WOOCOMMERCE), "orders").mapping | {"customer_phone": "order_date"}

    orders = read(WOOCOMMERCE, mapping=chosen).clean

    assert standing(orders) == standing(read(WOOCOMMERCE).clean)
    assert "paid" not in chosen


def test_a_plain_sheets_status_may_say_that_nothing_was_paid_or_all_refunded(read):
    unpaid, refunded = read("number,status,total\n1,Unpaid,€5\n2,Refunded,€7\n").clean

    assert (unpaid["status"], unpaid["paid"]) == ("pending", 0)
    assert (refunded["status"], refunded["refunded"]) == ("cancelled", 7)
