"""The names of the months, as course sites write them in their user's language.

They are those of the Unicode CLDR, version 49, in lower case. Of a name in several words, only
the one that tells the month is kept.
"""

# January to December, set apart by spaces. A slash comes between the forms of one month.
MONTH_NAMES = {
    "Arabic": """
        يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر
    """,
    "Basque": """
        urtarrila/urt otsaila/ots martxoa/mar apirila/api maiatza/mai ekaina/eka uztaila/uzt
        abuztua/abu iraila/ira urria/urr azaroa/aza abendua/abe
    """,
    "Catalan": """
        gener/gen febrer/febr març abril/abr maig juny juliol/jul agost/ag setembre/set
        octubre/oct novembre/nov desembre/des
    """,
    "Czech": """
        leden/ledna/led únor/února/úno březen/března/bře duben/dubna/dub květen/května/kvě
        červen/června/čvn červenec/července/čvc srpen/srpna/srp září/zář říjen/října/říj
        listopad/listopadu/lis prosinec/prosince/pro
    """,
    "Danish": """
        januar/jan februar/feb marts/mar april/apr maj juni/jun juli/jul august/aug
        september/sep oktober/okt november/nov december/dec
    """,
    "Dutch": """
        januari/jan februari/feb maart/mrt april/apr mei juni/jun juli/jul augustus/aug
        september/sep oktober/okt november/nov december/dec
    """,
    "English": """
        january/jan february/feb march/mar april/apr may june/jun july/jul august/aug
        september/sep/sept october/oct november/nov december/dec
    """,
    "Estonian": """
        jaanuar/jaan veebruar/veebr märts aprill/apr mai juuni juuli august/aug september/sept
        oktoober/okt november/nov detsember/dets
    """,
    "Finnish": """
        tammikuu/tammikuuta/tammi helmikuu/helmikuuta/helmi maaliskuu/maaliskuuta/maalis
        huhtikuu/huhtikuuta/huhti toukokuu/toukokuuta/touko kesäkuu/kesäkuuta/kesä
        heinäkuu/heinäkuuta/heinä elokuu/elokuuta/elo syyskuu/syyskuuta/syys
        lokakuu/lokakuuta/loka marraskuu/marraskuuta/marras joulukuu/joulukuuta/joulu
    """,
    "French": """
        janvier/janv février/févr mars avril/avr mai juin juillet/juil/juill août septembre/sept
        octobre/oct novembre/nov décembre/déc
    """,
    "Galician": """
        xaneiro/xan febreiro/feb marzo/mar abril/abr maio xuño xullo/xul agosto/ago setembro/set
        outubro/out novembro/nov decembro/dec
    """,
    "German": """
        januar/jan/jänner/jän februar/feb märz/mär april/apr mai juni/jun juli/jul august/aug
        september/sep/sept oktober/okt november/nov dezember/dez
    """,
    "Greek": """
        ιανουάριος/ιανουαρίου/ιαν φεβρουάριος/φεβρουαρίου/φεβ μάρτιος/μαρτίου/μάρ/μαρ
        απρίλιος/απριλίου/απρ μάιος/μαΐου/μάι/μαΐ ιούνιος/ιουνίου/ιούν/ιουν
        ιούλιος/ιουλίου/ιούλ/ιουλ αύγουστος/αυγούστου/αύγ/αυγ σεπτέμβριος/σεπτεμβρίου/σεπ
        οκτώβριος/οκτωβρίου/οκτ νοέμβριος/νοεμβρίου/νοέ/νοε δεκέμβριος/δεκεμβρίου/δεκ
    """,
    "Hebrew": """
        ינואר/ינו פברואר/פבר מרץ אפריל/אפר מאי יוני יולי אוגוסט/אוג ספטמבר/ספט אוקטובר/אוק
        נובמבר/נוב דצמבר/דצמ
    """,
    "Hungarian": """
        január/jan február/febr március/márc április/ápr május/máj június/jún július/júl
        augusztus/aug szeptember/szept október/okt november/nov december/dec
    """,
    "Indonesian": """
        januari/jan februari/feb maret/mar april/apr mei juni/jun juli/jul agustus/agu
        september/sep oktober/okt november/nov desember/des
    """,
    "Irish": """
        eanáir/ean feabhra/feabh márta aibreán/aib bealtaine/beal meitheamh/meith iúil
        lúnasa/lún meán/mfómh deireadh/dfómh samhain/samh nollaig/noll
    """,
    "Italian": """
        gennaio/gen febbraio/feb marzo/mar aprile/apr maggio/mag giugno/giu luglio/lug
        agosto/ago settembre/set ottobre/ott novembre/nov dicembre/dic
    """,
    "Lithuanian": """
        sausis/sausio/saus vasaris/vasario/vas kovas/kovo/kov balandis/balandžio/bal
        gegužė/gegužės/geg birželis/birželio/birž liepa/liepos/liep rugpjūtis/rugpjūčio/rugp
        rugsėjis/rugsėjo/rugs spalis/spalio/spal lapkritis/lapkričio/lapkr
        gruodis/gruodžio/gruod
    """,
    "Norwegian Bokmål": """
        januar/jan februar/feb mars/mar april/apr mai juni/jun juli/jul august/aug september/sep
        oktober/okt november/nov desember/des
    """,
    "Polish": """
        styczeń/stycznia/sty luty/lutego/lut marzec/marca/mar kwiecień/kwietnia/kwi maj/maja
        czerwiec/czerwca/cze lipiec/lipca/lip sierpień/sierpnia/sie wrzesień/września/wrz
        październik/października/paź listopad/listopada/lis grudzień/grudnia/gru
    """,
    "Portuguese": """
        janeiro/jan fevereiro/fev março/mar abril/abr maio/mai junho/jun julho/jul agosto/ago
        setembro/set outubro/out novembro/nov dezembro/dez
    """,
    "Romanian": """
        ianuarie/ian februarie/feb martie/mar aprilie/apr mai iunie/iun iulie/iul august/aug
        septembrie/sept octombrie/oct noiembrie/nov decembrie/dec
    """,
    "Russian": """
        январь/января/янв февраль/февраля/февр март/марта/мар апрель/апреля/апр май/мая
        июнь/июня/июн июль/июля/июл август/августа/авг сентябрь/сентября/сент
        октябрь/октября/окт ноябрь/ноября/нояб декабрь/декабря/дек
    """,
    "Slovak": """
        január/januára/jan február/februára/feb marec/marca/mar apríl/apríla/apr máj/mája
        jún/júna júl/júla august/augusta/aug september/septembra/sep október/októbra/okt
        november/novembra/nov december/decembra/dec
    """,
    "Slovenian": """
        januar/jan februar/feb marec/mar april/apr maj junij/jun julij/jul avgust/avg
        september/sep oktober/okt november/nov december/dec
    """,
    "Spanish": """
        enero/ene febrero/feb marzo/mar abril/abr mayo/may junio/jun julio/jul agosto/ago
        septiembre/sept/sep octubre/oct noviembre/nov diciembre/dic
    """,
    "Swedish": """
        januari/jan februari/feb mars april/apr maj juni juli augusti/aug september/sep
        oktober/okt november/nov december/dec
    """,
    "Turkish": """
        ocak/oca şubat/şub mart/mar nisan/nis mayıs/may haziran/haz temmuz/tem ağustos/ağu
        eylül/eyl ekim/eki kasım/kas aralık/ara
    """,
    "Ukrainian": """
        січень/січня/січ лютий/лютого/лют березень/березня/бер квітень/квітня/квіт
        травень/травня/трав червень/червня/черв липень/липня/лип серпень/серпня/серп
        вересень/вересня/вер жовтень/жовтня/жовт листопад/листопада/лист грудень/грудня/груд
    """,
    "Welsh": """
        ionawr/ion chwefror/chw/chwef mawrth/maw ebrill/ebr mai mehefin/meh gorffennaf/gor/gorff
        awst medi hydref/hyd tachwedd/tach rhagfyr/rhag
    """,
}
