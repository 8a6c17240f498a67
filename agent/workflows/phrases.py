"""Every phrase that the workflows listen for, in English and Chinese. They match folded text."""

import re

from agent.router import intents

Phrase = re.Pattern[str]


def any_of(*ways: str | Phrase) -> Phrase:
    return re.compile("|".join(way if isinstance(way, str) else way.pattern for way in ways))


# What is asked for.

CANCEL = any_of(
    r"cancel|call off|\b(?:scrap|scratch|void|kill)\b|\bstop (?:the|my|this|order)\b",
    "取消|不要了|撤销|别发了",
)
REFUND = any_of(
    r"refund|reimburs|money (?:for \w+ )?back|\bthe money for|\bcredit (?:me|it|the|my)\b",
    "退款|退钱|钱退|退我|退给我|退[^,。]{0,8}的钱",
)
RETURN = any_of(
    r"return|\b(?:send|post|ship|mail|take|give)\w* (?:(?!money)\w+ ){0,4}back\b|\blabel\b",
    r"\b(?:go|going|come|coming) back\b(?! and forth)",
    "退货|退掉|退回|寄回|退了|[想要能以只就]退(?![款钱])",
)
EXCHANGE = any_of(
    r"exchang|\bswa?o?p|\bswitch (?:it|them|th\w+|to|for)\b|\btrade\b|\bsize (?:up|down)\b",
    r"\bchange (?:\w+ ){0,4}(?:for|to)\b",
    "换",
)
REPLACE = any_of(
    r"replac|\bre-?(?:send|ship)",
    r"(?<!found )(?<!bought )(?<!got )(?<!found a )(?<!bought a )(?<!got a )"
    r"\b(?:new|another|working|fresh|good|intact) (?:one|pair|set|unit)",
    r"\b(?:send|ship|post|want|need|like|get) (?:me |us |out )?(?:another|(?:a )?new)\b(?! size)",
    r"\b(?:one|(?:want|need|like|send|send me) an? \w+) that (?:\w+ )?(?:works|is ?n|does ?n)",
    r"(?<!got the )(?<!given the )(?<!have the )\bsame (?:one|again|thing|model)",
    r"\b(?:send|ship|post) (?:me |us |out )?the (?:missing|right|correct)\b(?! size)",
    "补发|补寄|补一|换新|[换发寄]一?[个件台双只条把套盏][新好]|重新?[发寄]|再[发寄]|换同款|换一[个台]",
)
INSTEAD = any_of(r"\binstead\b(?! of)|\bin its place\b")
REMEDY = any_of(CANCEL, REFUND, RETURN, EXCHANGE, REPLACE, INSTEAD)
OPENS_A_QUESTION = any_of(
    r"\?|\b(?:do|does|can|is|are) (?:you|i|there|your)\b|\b(?:how|what|which|whether)\b|question",
    "吗|怎么|咋|多久|多少|问|能不能",
)
ASKS_FOR = {
    intents.ORDER_STATUS: any_of(
        r"\bwhere|status|\btrack|\beta\b|\bwhen\b|\b(?:update|news|word) on\b|on (?:its|the) way",
        r"\b(?:shipped|dispatched|sent|left|gone out)(?: out)?(?: yet|\?)|\bcoming\b",
        "到哪|物流|发货|发了[吗没]|快递|查|什么时候|啥时候|几天到",
    ),
    intents.CANCEL_ORDER: CANCEL,
    intents.REFUND: REFUND,
    intents.RETURN_OR_EXCHANGE: any_of(RETURN, EXCHANGE, REPLACE, INSTEAD),
    intents.CHANGE_ADDRESS: any_of(
        r"address|redirect|reroute|\b(?:go|sent?|ship(?:ped)?|deliver(?:ed)?) (?:\S+ ){0,3}to\b",
        "地址|[寄送发]到|改寄",
    ),
    intents.TECHNICAL_FAULT: any_of(
        r"\b(?:app|site|website|page|error|log ?in|password|checkout)\b|crash",
        "网站|页面|登录|报错|闪退|小程序",
    ),
    intents.COMPLAINT: any_of(r"complain|\brude|unacceptable", "投诉|态度"),
}
OPENS_A_GENERAL_QUESTION = any_of(r"\b(?:do you|can i|next time|in future)\b", "下次|以后")
ANOTHER_MATTER = any_of(
    r"\b(?:also|separately|secondly|btw|by the way|unrelated|(?:another|other|one more) thing)\b",
    "另外|还有|顺便|此外",
)
AS_WELL = any_of(ANOTHER_MATTER, r"\b(?:too|as well)\b", "也")
YES = any_of(r"\b(?:yes|yeah|yep|sure|ok|okay|fine|please do)\b", "好|可以|行")
NO = any_of(r"^no\b", "^不")

# What has happened.

DAMAGE = any_of(
    r"broke|crack|damag|fault|defect|leak|\btorn|\btear\b|\brip(?:ped)?\b|\bchip|\bdent(?:ed)?\b",
    r"shatter|smash|scratch|\bdead\b|\bdied\b|snapped|\bbent\b|stain(?:ed|s)?\b|\bholes?\b|crushed",
    r"\bsplit\b|in (?:pieces|bits|half|two\b)|f[ae]ll\w* apart",
    r"(?:came|hanging) (?:apart|off)|flicker|mou?ldy|expired",
    r"(?:not|n'?t|stopped|never) (?:even )?"
    r"(?:work|turn|charg|heat|switch|power|start|connect|pair)",
    "坏|裂|碎|破|漏(?!发)|瑕疵|质量问题|开不了机|不能用",
    "用不了|失灵|不亮|不转|没声|没反应|充不[进上了]",
    "断了|划痕|开线|开胶|变形|故障|过期|不(?:加热|制冷|出水|工作|通电)",
)
WRONG_OR_MISSING = any_of(
    r"wrong (?:item|product|thing)|sent (?:me )?the wrong|missing|left out|\byou(?:'ve)? sent\b",
    r"(?:not|n'?t) (?:in the (?:box|parcel|package)|included|inside|there)",
    r"\bordered [^.]{1,40}(?:but|and) (?:i )?(?:got|received)\b",
    "发错|寄错|少发|漏发|少了|缺",
)
FAULT = any_of(DAMAGE, WRONG_OR_MISSING)
MISFIT = any_of(
    r"\btoo (?:\w+)|(?:not|n'?t) (?:\w+ )?fit|\b(?:tight|huge|tiny|baggy|loose|snug)\b",
    "[太偏][大小长短紧]|[大小]了|不合[适身脚]|穿不[下上了]",
)
DISLIKE = any_of(
    r"(?:not|n'?t) (?:\w+ )?(?:like|want|need|suit|right|for me|what i)|itchy|uncomfortable",
    "不喜欢|不想要|不好|用不上",
)
TROUBLE = any_of(FAULT, MISFIT, DISLIKE)
CONTENT = any_of(
    r"(?<!not )(?<!n't )(?<!nt )\b(?:fine|great|perfect(?:ly)?|lovely|gorgeous|beautiful)\b",
    r"\b(?:is|are|was|were) (?:brilliant|wonderful|excellent|amazing|fantastic|spot on)",
    r"\b(?:is|are|was|were|fits?|works?|arrived) (?:all |really |very )?"
    r"(?:good|ok|okay|well|intact)\b",
    r"(?<!not )(?<!n't )(?<!nt )\b(?:keep(?:ing)?|love[sd]?|happy with|still (?:want|need))\b",
    r"\bonly (?:got|received|had|contained)\b|\bonly the .{1,30} (?:was|were|came|arrived)\b",
    r"\b(?:no (?:problems?|issues?)|nothing wrong|survived|undamaged|can stay)\b",
    "没问题|没事|挺好|很好|是好的|完好|留下|留着|保留|不错|还要(?![几多等])",
    "(?<![不想需])要的|照常|满意|(?<!不)[很挺]喜欢|只收到|倒是",
)
HAS_ARRIVED = any_of(
    r"(?<!not )(?<!n't )(?<!nt )(?<!never )\b(?:arrived|received|came|turned up)\b",
    "(?<![没未有])收到",
)
LOST = any_of(r"\blost\b(?! (?:all |my )?(?:track|confidence|faith|trust|patience|count))")
NEVER_CAME = any_of(
    r"(?:never|not|n'?t) (?:yet |even |ever |been |actually )?"
    r"(?:arriv|receiv|came\b|come\b|(?:turn|show)\w* up|got (?:it|th|my)|get (?:it|th|my)|deliver)",
    r"\bno (?:parcel|package|sign)|nothing (?:has )?(?:came|arrived|here)|\bstolen\b",
    LOST,
    "[没未]有?收到|[没未]到|丢了|丢件",
)
STUCK = any_of(
    LOST,
    r"\bstuck\b|(?:not|n'?t) (?:moved|updated|changed)",
    r"no (?:movement|updates?) (?:for|since|in)",
    "丢了|不动|没动|[没不]有?更新|卡在|滞留",
)
STILL_WAITING = any_of(
    r"\bwhere\b|missing|nothing|never|stolen|\bnot\b|n't|\b(?:havent|hasnt|didnt|cant)\b",
    r"\bno (?:parcel|package|sign)|still|\bwhen\b|\b(?:says|shows|marked)\b.{0,20}deliver",
    "没|未|哪|丢|什么时候|显示.{0,3}(?:签收|送达)",
)
CARRIER_TROUBLE = any_of(
    "exception|fail|lost|held|stuck|return|refus|damag|delay", "异常|丢|滞留|退回|失败"
)
WRONG_CHARGE = any_of(
    r"charged (?:me )?(?:twice|double|two)|(?:double|duplicate|over) ?charg",
    r"price (?:drop|diff|match)|the difference|(?:shipping|delivery) (?:fee|cost|charge)",
    "重复扣|扣了两|差价|运费",
)
MONEY_BACK = any_of(r"refund|\bback\b|reimburs", "退")
MONEY_PAID = any_of("paid|cost", "花了|付了")
TICKET_NUMBER = any_of(r"(?:ticket|工单)\D{0,3}(\d{1,9})")

# Which order.

LEAVE_IT = any_of(
    r"\b(?:not|don'?t|keep|leave|fine|except|ignore|still (?:want|need))\b",
    "不要(?!了)|不用|不是|别(?!的)|保留|留着|照常|没问题",
)
NEWEST = any_of(
    r"\b(?:latest|last|most recent|newest|newer|later) (?:order|one)\b",
    r"\bjust (?:placed|ordered|made|bought)\b|\b(?:placed|ordered) (?:today|this morning)",
    "最近|最新|刚下|刚才|刚刚?[买拍]",
)
OTHER_ORDER = any_of(r"\b(?:other (?:order|one|parcel)|my new order|not this)\b", "另一|不是这")
ORDINALS = (
    any_of("first|1st", "第一"),
    any_of("second|2nd", "第二"),
    any_of("third|3rd", "第三"),
    any_of("fourth|4th", "第四"),
    any_of("fifth|5th", "第五"),
)
ALL_ORDERS = any_of(r"\b(?:both|all)\b", "都|两个|全部")
BOTH_ORDERS = any_of(r"\b(?:both|all)(?: of)?(?: my| the)? orders\b", "两[个笔]?订?单都")
NOT_WORDS = any_of(r"orders?|both|too|please|[a-z#_/-]{0,12}\d[a-z\d_/-]*|\W", "订单|都")

# Which items, and how many.

EVERYTHING = any_of(
    r"\b(?:everything|whole|entire|both|either|neither|the lot)\b|(?<!at )\ball\b",
    "全部|整单|整个订单|都|全退",
)
THE_ORDER = any_of(
    r"\b(?:cancel|return|refund)\w* (?:(?:my|the|this|that|whole|entire) ){0,2}"
    r"(?:order|#?\w*\d{3})",
    r"\bcancel (?:my|the) (?:\w+ ){1,3}order|\b(?:whole|entire) (?:order|thing)|\beverything\b",
    "整单|整个订单|取消订单|订单取消|[那这]一?单|的订单",
)
BUT = any_of(r"\b(?:but|though|however)\b", "但|不过|可是")
REFERS_BACK = any_of(r"\b(?:it|its|they|them)\b", MISFIT)
THE_OTHERS = any_of(r"\bthe (?:other|rest)\b|\belse\b", "另一|其他|其余|别的")
ONLY_PART = any_of(
    r"\b(?:one|some|part|two) of\b|\b(?:an|one|1) item|\b(?:that one|just the|rest of|remove)\b",
    r"\b(?:off|from) (?:my |the )?order",
    "只(?:取消|退|要)|其中|其他|其余|别的|有一?[个件样]|去掉",
)
SEVERAL = any_of(EVERYTHING, r"\b(?:them|they|these|those)\b")
COUNT = any_of(
    r"\b(one|two|three|four|five|[1-5]) (?:of\b|x\b|units?|pieces?|pairs?|bottles?|tubs?|is|was)",
    "(?:其中|有|退|换|碎了|坏了|破了|少了|补发?)([一两二三四五1-5])[个件只双瓶盒条]",
)
NUMBERS = {
    word: count
    for count, words in enumerate(
        ["one 一", "two 两 二", "three 三", "four 四", "five 五"], start=1
    )
    for word in [*words.split(), str(count)]
}
NAMES_NO_ITEM = any_of(
    r"\b(?:and|the|for|with|sets?|packs?|orders?|back|new|one|two|size|pairs?|from|out|all)\b",
    "包装|包裹|包邮|手机号|麻烦|套装",
)
NO_NOUN = "单款套件装版色品号型码"
"""Names of products end in these, but so do the words for an order, a refund or a set."""
SAME_GOODS = (
    "sweater jumper pullover",
    "trouser pant",
    "shoe sneaker trainer",
    "tee tshirt",
    "coat jacket",
    "earbud earphone headphone",
    "mug cup",
    "pan skillet",
    "backpack rucksack",
)

# Which variant.

SIZES = ("xxs", "xs", "s", "m", "l", "xl", "xxl", "xxxl")
SIZE_WORDS = {"extra small": "xs", "extra large": "xl", "small": "s", "medium": "m", "large": "l"}
SIZE_WORDS |= {"x-large": "xl", "med": "m", "小号": "s", "中号": "m", "大号": "l"}
# "Too small" is a complaint, not a size.
SIZE_IN_WORDS = any_of(
    rf"(?<!too )(?<!bit )(?<!very )(?<!runs )(?<!way )(?<![a-z])(?:{'|'.join(SIZE_WORDS)})(?![a-z])"
)
SIZE_UP = any_of(r"size (?:up|bigger|larger)\b|\bup (?:a|one) size", "大一[码号]")
SIZE_DOWN = any_of(r"size (?:down|smaller)\b|\bdown (?:a|one) size", "小一[码号]")
ANOTHER_VARIANT = any_of(
    r"\b(?:different|another|other|bigger|smaller|larger|next) (?:size|colou?r)",
    "[换要].{0,4}(?:颜色|尺码|尺寸|码|号)",
)
SECOND_THOUGHTS = any_of(r"\b(?:don'?t think|doubt|did think|thought about|no point)\b", "本来")
LEADS_TO_A_WISH = any_of(
    r"\b(?:for|to|in|into|there an?|needs?|wants?|prefer|like|rather|send|get|try|have|meant)\b",
    r"->|→",
    "换|想要|要|改成",
)
LEADS_TO_WHAT_THEY_HAVE = any_of(
    r"\b(?:instead of|rather than|not|from|sent|received|got|ordered|bought)\b",
    "不要|不是|收到|发的|发成|发来|买的",
)
A_BARE_WISH = any_of(INSTEAD, r"\bwould (?:fit|be better)|^(?:an? |size )?\w+ (?:please|pls)\b")

# Where to. These match the customer's own spelling, since the address is copied from it.

BEFORE_AN_ADDRESS = any_of(
    r"(?i:\b(?:to|at|is|be|use|it'?s)\b:?\s+|[:：]\s*|\n|\s[-–—>]\s|[.?!]\s)"
)
AFTER_AN_ADDRESS = any_of(
    r"\n\s*\n|[!?]|\.(?<!\b[A-Za-z]{2}\.)(?<!\b[A-Za-z]\.)(?<!Ave\.)(?<!Apt\.)(?:\s|$)",
    r"(?i:\b(?:instead|thanks|thank you|thx|please|pls|plz|because|as i|since|not|before|for order"
    r"|sorry|asap|if|rather|also|but|i|i'm|my|it|and (?:can|could|when|where|cancel))\b)",
)
OLD_ADDRESS = any_of(
    r"(?i:\b(?:old|wrong|from|not|currently|was|put|entered|typed|going)\b[^.,\n]{0,25}$)",
    "[旧原]|之前|以前|不是|不要|别|[填写]成|[填写]的",
)
NEW_ADDRESS = any_of(r"(?i:\b(?:new|correct|right|should|change\w*|instead|moved?)\b)", "新|改|换")
STREET = any_of(
    r"(?i:\b(?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|row|close|court|ct|place|pl"
    r"|boulevard|blvd|terrace|crescent|square|apt|apartment|flat|suite|unit|floor|box|nagar|sector"
    r"|grove|gardens|hill|mews|walk|parade|circle|trail|highway",
    r"rue|via|calle)\b|stra(?:ss|ß)e|weg\b|laan\b|gatan\b)",
)
POSTCODE = any_of(
    r"(?i:\b[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}\b|\b[a-z]\d[a-z] ?\d[a-z]\d\b)",
    r"\b[A-Z]{2,3},? \d{4,5}\b",
)
NOT_AN_ADDRESS = any_of(r"(?i:\b(?:order|address|you|change|send|ship)\b)|@", "订单|地址")
BEFORE_A_CHINESE_ADDRESS = any_of(
    "[改换填写][成为到]|[寄送发搬][到至往去]|改寄|地址[是为改]?|应该是|正确的?是|[现住]在|[:：]"
)
AFTER_A_CHINESE_ADDRESS = any_of(
    "谢谢|麻烦|可以|行吗|好吗|就[行好]|这个|这里|那边|另外|[吗吧了啊哈呀]$"
)
CHINESE_PLACE = any_of("[省市区县镇村路街道巷弄号栋幢座楼层室]|单元")
RECIPIENT = any_of(r"收[件货]人|电话|(?<!\d)1\d{10}(?!\d)")
