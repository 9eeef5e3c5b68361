//! The built-in encodings, one row each. After adding a row with a generated table, or a name that
//! iconv, Python or Java has too, run `cargo xtask code-pages`.

use encoding_rs as web;
use oem_cp::code_table as dos;

use super::spec::Form::{self, ByBom, Double, Keyed, Mapped, Plain, Shifted, Single};
use super::spec::Group::{Cjk, Dos, Ebcdic, Iso, Mac, Other, Unicode, Windows};
use super::spec::{ANY, Spec, row};
use crate::encoding::ByteOrder::{Big, Little};
use crate::encoding::Codec::{
    Hz, Iso2022, Ucs2, Utf7, Utf7Imap, Utf8, Utf8Kin, Utf8Mac, Utf16, Utf16TextMode, Utf32,
};
use crate::encoding::Utf8Kin::{Cesu8, Modified, Wtf8};
use crate::encoding::double_byte::Family;
use crate::encoding::double_byte::Repertoire::{Amended, Generated};
use crate::encoding::iso2022::sets::JIS_X_0213_TABLE;
use crate::encoding::iso2022::variants::{self as escapes, Variant};
use crate::encoding::mapping::Source::{self, IconvLite, Icu, Python, Rule};
use crate::encoding::single_byte::Page;

pub const WESTERN: &str =
    "es de fr pt it nl id sv da nb fi ca et is sq af eu gl tl sw ga br gd fo lb uz";
const CENTRAL: &str = "pl cs hu ro sk hr sl sq hsb tk";
const BALTIC: &str = "lt lv et";
const TURKIC: &str = "tr az ku";
const CYRILLIC: &str = "ru uk bg sr be mk mn";
const HEBREW: &str = "he he-visual yi";
pub const JAPANESE: &str = "ja ja-halfwidth";

const fn web(encoding: &'static web::Encoding) -> Form {
    Single(Page::Web(encoding))
}

const fn page(source: Source) -> Form {
    Single(Page::Generated(source))
}

const fn own(family: Family, source: Source) -> Form {
    Mapped(family, Generated(source))
}

const fn iso2022(variant: &'static Variant) -> Form {
    Plain(Iso2022(variant))
}

#[rustfmt::skip]
pub(in crate::encoding) static SPECS: &[Spec] = &[
    row("UTF-8", Unicode, Plain(Utf8), "Unicode, the web and Unix", "utf-8-sig utf-8-bom utf8mb4 utf8mb3 u8 utf cp65001 unicode-1-1-utf-8 unicode20utf8 csUTF8").guessed(ANY),
    row("UTF-16LE", Unicode, Plain(Utf16(Little)), "Unicode, Windows", "cp1200 UnicodeLittleUnmarked UnicodeLittle UTF-16LE-BOM unicodeFEFF").guessed(ANY),
    row("UTF-16BE", Unicode, Plain(Utf16(Big)), "Unicode, Java", "cp1201 UnicodeBigUnmarked UnicodeBig unicodeFFFE BigEndianUnicode").guessed(ANY),
    row("UTF-16", Unicode, ByBom("UTF-16LE", "UTF-16BE"), "Unicode, byte order by the BOM", "u16 unicode"),
    row("UTF-32LE", Unicode, Plain(Utf32(Little)), "Unicode, four bytes each", "UCS-4LE UTF-32LE-BOM cp12000").guessed(ANY),
    row("UTF-32BE", Unicode, Plain(Utf32(Big)), "Unicode, four bytes each", "UCS-4BE UTF-32BE-BOM cp12001").guessed(ANY),
    row("UTF-32", Unicode, ByBom("UTF-32LE", "UTF-32BE"), "Unicode, byte order by the BOM", "UCS-4 u32 ISO-10646-UCS-4 csUCS4 ISO-10646"),
    row("UCS-2LE", Unicode, Plain(Ucs2(Little)), "Unicode without surrogates", "").within("UTF-16LE"),
    row("UCS-2BE", Unicode, Plain(Ucs2(Big)), "Unicode without surrogates", "").within("UTF-16BE"),
    row("UCS-2", Unicode, ByBom("UCS-2LE", "UCS-2BE"), "Unicode, byte order by the BOM", "ISO-10646-UCS-2 csUnicode"),
    row("UTF-7", Unicode, Plain(Utf7), "Unicode in 7-bit mail", "u7 cp65000 unicode-1-1-utf-7").guessed(ANY),
    row("UTF-7-IMAP", Unicode, Plain(Utf7Imap), "Unicode in IMAP mailbox names", "IMAP-UTF-7 IMAP-mailbox-name modified-UTF-7 mUTF-7 csUTF7IMAP").rare(ANY),
    row("CESU-8", Unicode, Plain(Utf8Kin(Cesu8)), "Unicode, Oracle: UTF-8 of surrogates", "csCESU8").rare(ANY),
    row("MUTF-8", Unicode, Plain(Utf8Kin(Modified)), "Unicode, Java classes and Android", "modified-UTF-8 java-modified-UTF-8 UTF-8-java").rare(ANY),
    row("WTF-8", Unicode, Plain(Utf8Kin(Wtf8)), "UTF-8 with lone surrogates", "").rare(ANY),
    row("UTF-8-MAC", Unicode, Plain(Utf8Mac), "UTF-8, decomposed as macOS does", "UTF-8-HFS").rare(ANY),
    row("GB2312", Cjk, Double(Family::Gb2312), "Simplified Chinese, 1980", "EUC-CN chinese csGB2312 GB_2312-80 GB2312-1980 iso-ir-58 csISO58GB231280 cp20936 cp51936").within("GBK gb18030"),
    row("GBK", Cjk, Double(Family::Gbk), "Simplified Chinese, Windows", "CP936 MS936 mswin-936 GB13000").within("gb18030"),
    row("gb18030", Cjk, Double(Family::Gb18030), "Chinese, all of Unicode", "GB18030-2022 cp54936").guessed("zh-Hans zh-Hant"),
    row("GB18030-2005", Cjk, Mapped(Family::Gb18030, Amended(Rule("gb18030-2005"))), "Chinese, the edition of 2005", "").within("gb18030").rare("zh-Hans zh-Hant"),
    row("GB18030-2000", Cjk, Mapped(Family::Gb18030, Amended(Rule("gb18030-2000"))), "Chinese, the edition of 2000", "").within("gb18030").rare("zh-Hans zh-Hant"),
    row("HZ-GB-2312", Cjk, Plain(Hz), "Simplified Chinese in 7-bit news", "hz hz-gb cp52936").guessed("zh-Hans"),
    row("ISO-2022-CN", Cjk, iso2022(&escapes::CN), "Chinese in 7-bit mail", "csISO2022CN ISO-2022-CN-GB ISO-2022-CN-CNS cp50227").within("ISO-2022-CN-EXT").rare("zh-Hans zh-Hant"),
    row("ISO-2022-CN-EXT", Cjk, iso2022(&escapes::CN_EXT), "Chinese in 7-bit mail, more sets", "").rare("zh-Hans zh-Hant"),
    row("Big5", Cjk, Double(Family::Big5), "Traditional Chinese, with HKSCS", "Big5-HKSCS hkscs big5-tw cn-big5 csBig5 x-x-big5 BigFive").guessed("zh-Hant"),
    row("CP950", Cjk, own(Family::Big5, Icu("windows-950-2000")), "Traditional Chinese, Windows", "windows-950 MS950").within("Big5").rare("zh-Hant"),
    row("IBM950", Cjk, own(Family::Big5, Icu("ibm-950_P110-1999")), "Traditional Chinese, IBM", "").rare("zh-Hant"),
    row("EUC-TW", Cjk, Double(Family::EucTw), "Traditional Chinese, Unix", "csEUCTW cns11643 cp51950").rare("zh-Hant"),
    row("Shift_JIS", Cjk, Double(Family::ShiftJis), "Japanese, Windows", "sjis cp932 windows-31j MS_Kanji csShiftJIS csWindows31J sjis-win").guessed(JAPANESE),
    row("Shift_JIS-2004", Cjk, own(Family::ShiftJis, Python("shift_jis_2004")), "Japanese, JIS X 0213", "Shift_JISX0213 sjis-2004 SJIS_0213").rare(JAPANESE),
    row("IBM932", Cjk, own(Family::ShiftJis, Icu("ibm-942_P12A-1999")), "Japanese, IBM, older", "IBM942C").rare(JAPANESE),
    row("IBM943", Cjk, own(Family::ShiftJis, Icu("ibm-943_P130-1999")), "Japanese, IBM", "cp943").rare(JAPANESE),
    row("EUC-JP", Cjk, Double(Family::EucJp), "Japanese, Unix", "ujis csEUCPkdFmtJapanese").within("eucJP-ms").guessed(JAPANESE),
    row("eucJP-ms", Cjk, own(Family::EucJp, Rule("eucjp-ms")), "Japanese, Unix, with all of CP932", "eucJP-win eucJP-open").rare(JAPANESE),
    row("CP51932", Cjk, own(Family::EucJp, Rule("cp51932")), "Japanese, Windows' EUC-JP", "").within("EUC-JP").rare(JAPANESE),
    row("CP20932", Cjk, own(Family::EucJp, Rule("cp20932")), "Japanese, JIS X 0212 in two bytes", "").rare(JAPANESE),
    row("EUC-JIS-2004", Cjk, own(Family::EucJp, JIS_X_0213_TABLE), "Japanese, Unix, JIS X 0213", "EUC-JISX0213 EUC-JP-2004").rare(JAPANESE),
    row("ISO-2022-JP", Cjk, iso2022(&escapes::JP), "Japanese in 7-bit mail", "jis csISO2022JP").within("CP50221 ISO-2022-JP-2 ISO-2022-JP-2004").guessed(JAPANESE),
    row("ISO-2022-JP-1", Cjk, iso2022(&escapes::JP_1), "Japanese mail, with JIS X 0212", "").rare(JAPANESE),
    row("ISO-2022-JP-2", Cjk, iso2022(&escapes::JP_2), "mail in several languages", "csISO2022JP2").rare(JAPANESE),
    row("ISO-2022-JP-3", Cjk, iso2022(&escapes::JP_3), "Japanese mail, JIS X 0213:2000", "").rare(JAPANESE),
    row("ISO-2022-JP-2004", Cjk, iso2022(&escapes::JP_2004), "Japanese mail, JIS X 0213:2004", "").rare(JAPANESE),
    row("ISO-2022-JP-EXT", Cjk, iso2022(&escapes::JP_EXT), "ISO-2022-JP-1 with narrow katakana", "").rare(JAPANESE),
    row("CP50220", Cjk, iso2022(&escapes::CP50220), "Japanese mail, Windows", "").rare(JAPANESE),
    row("CP50221", Cjk, iso2022(&escapes::CP50221), "CP50220, narrow katakana by escape", "windows-iso2022jp").rare(JAPANESE),
    row("CP50222", Cjk, iso2022(&escapes::CP50222), "CP50220, narrow katakana by SO", "").rare(JAPANESE),
    row("EUC-KR", Cjk, Double(Family::EucKr), "Korean, Windows and Unix", "cp949 uhc korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksx1001 csEUCKR csKSC56011987 iso-ir-149 cp51949").guessed("ko"),
    row("IBM949", Cjk, own(Family::EucKr, Icu("ibm-949_P110-1999")), "Korean, IBM", "").rare("ko"),
    row("Johab", Cjk, Double(Family::Johab), "Korean, composed from letters", "cp1361").guessed("ko"),
    row("ISO-2022-KR", Cjk, iso2022(&escapes::KR), "Korean in 7-bit mail", "csISO2022KR cp50225").guessed("ko"),
    row("windows-874", Windows, web(&web::WINDOWS_874_INIT), "Thai", "cp874").guessed("th"),
    row("windows-1250", Windows, web(&web::WINDOWS_1250_INIT), "Central European", "cp1250 ms-ee").guessed(CENTRAL),
    row("windows-1251", Windows, web(&web::WINDOWS_1251_INIT), "Cyrillic, Russian", "cp1251 ms-cyrl win").guessed(CYRILLIC),
    row("windows-1252", Windows, web(&web::WINDOWS_1252_INIT), "Western European", "cp1252 ms-ansi").guessed(WESTERN),
    row("windows-1253", Windows, web(&web::WINDOWS_1253_INIT), "Greek", "cp1253 ms-greek").guessed("el"),
    row("windows-1254", Windows, web(&web::WINDOWS_1254_INIT), "Turkish", "cp1254 ms-turk").guessed(TURKIC),
    row("windows-1255", Windows, web(&web::WINDOWS_1255_INIT), "Hebrew", "cp1255 ms-hebr").guessed(HEBREW),
    row("windows-1256", Windows, web(&web::WINDOWS_1256_INIT), "Arabic, Persian, Urdu", "cp1256 ms-arab").guessed("ar fa ur"),
    row("windows-1257", Windows, web(&web::WINDOWS_1257_INIT), "Baltic", "cp1257 winbaltrim").guessed(BALTIC),
    row("windows-1258", Windows, web(&web::WINDOWS_1258_INIT), "Vietnamese", "cp1258 abc").guessed("vi"),
    row("US-ASCII", Iso, Single(Page::Ascii), "English, 7 bits", "ascii us SQL_ASCII ANSI_X3.4-1968 ANSI_X3.4-1986 ISO646-US 646 cp367 cp20127 iso-ir-6 csASCII").within("UTF-8 windows-1252").guessed(ANY),
    row("ISO-8859-1", Iso, Single(Page::Iso(&web::WINDOWS_1252_INIT)), "Western European", "latin1 l1 latin binary charmap cp819 iso-ir-100 csISOLatin1 ISO_8859-1:1987 8859-1 cp28591").guessed(WESTERN),
    row("ISO-8859-2", Iso, web(&web::ISO_8859_2_INIT), "Central European", "latin2 l2 cp912 iso-ir-101 csISOLatin2 ISO_8859-2:1987 8859-2 cp28592").guessed(CENTRAL),
    row("ISO-8859-3", Iso, web(&web::ISO_8859_3_INIT), "Maltese, Esperanto", "latin3 l3 iso-ir-109 csISOLatin3 ISO_8859-3:1988 8859-3 cp28593").guessed("mt eo"),
    row("ISO-8859-4", Iso, web(&web::ISO_8859_4_INIT), "Baltic, older", "latin4 l4 iso-ir-110 csISOLatin4 ISO_8859-4:1988 8859-4 cp28594").guessed(BALTIC),
    row("ISO-8859-5", Iso, web(&web::ISO_8859_5_INIT), "Cyrillic, Russian", "cyrillic cp915 iso-ir-144 csISOLatinCyrillic ISO_8859-5:1988 8859-5 cp28595").guessed(CYRILLIC),
    row("ISO-8859-6", Iso, web(&web::ISO_8859_6_INIT), "Arabic", "arabic asmo-708 ecma-114 iso-ir-127 csISOLatinArabic ISO_8859-6:1987 iso-8859-6-i iso-8859-6-e csISO88596E csISO88596I 8859-6 cp28596").guessed("ar"),
    row("ISO-8859-7", Iso, web(&web::ISO_8859_7_INIT), "Greek", "greek greek8 sun_eu_greek elot_928 ecma-118 cp813 iso-ir-126 csISOLatinGreek ISO_8859-7:1987 8859-7 cp28597").within("windows-1253").guessed("el"),
    row("ISO-8859-8", Iso, web(&web::ISO_8859_8_INIT), "Hebrew, visual order", "hebrew visual cp916 iso-ir-138 csISOLatinHebrew ISO_8859-8:1988 iso-8859-8-e csISO88598E 8859-8 cp28598").within("windows-1255").guessed(HEBREW),
    row("ISO-8859-8-I", Iso, web(&web::ISO_8859_8_I_INIT), "Hebrew, logical order", "logical csISO88598I cp38598").within("windows-1255").guessed(HEBREW),
    row("ISO-8859-9", Iso, Single(Page::Iso(&web::WINDOWS_1254_INIT)), "Turkish", "latin5 l5 cp920 iso-ir-148 csISOLatin5 ISO_8859-9:1989 8859-9 cp28599").guessed(TURKIC),
    row("ISO-8859-10", Iso, web(&web::ISO_8859_10_INIT), "Nordic", "latin6 l6 iso-ir-157 csISOLatin6 8859-10").guessed("is se fo"),
    row("ISO-8859-11", Iso, Single(Page::Iso(&web::WINDOWS_874_INIT)), "Thai", "thai 8859-11").guessed("th"),
    row("ISO-8859-13", Iso, web(&web::ISO_8859_13_INIT), "Baltic", "latin7 l7 iso-ir-179 8859-13 cp28603").guessed(BALTIC),
    row("ISO-8859-14", Iso, web(&web::ISO_8859_14_INIT), "Celtic", "latin8 l8 iso-celtic iso-ir-199 8859-14").guessed("cy ga gd br"),
    row("ISO-8859-15", Iso, web(&web::ISO_8859_15_INIT), "Western European, with the euro", "latin9 l9 latin0 cp923 csISOLatin9 8859-15 cp28605").guessed(WESTERN),
    row("ISO-8859-16", Iso, web(&web::ISO_8859_16_INIT), "Romanian, South-Eastern European", "latin10 l10 iso-ir-226 8859-16").guessed("ro"),
    row("TIS-620", Iso, Single(Page::Tis620), "Thai", "TIS620-0 TIS620.2533-0 iso-ir-166").within("ISO-8859-11 windows-874").guessed("th"),
    row("KOI8-R", Other, web(&web::KOI8_R_INIT), "Russian, Unix", "koi8 koi csKOI8R cp20866 cp878").guessed("ru bg"),
    row("KOI8-U", Other, web(&web::KOI8_U_INIT), "Ukrainian, Unix", "cp21866").guessed("uk be"),
    row("KOI8-RU", Other, page(Rule("koi8-ru")), "Belarusian, Ukrainian, Unix", "").rare("uk be ru"),
    row("KOI8-T", Other, page(Python("koi8_t")), "Tajik", "").guessed("tg"),
    row("KZ-1048", Other, page(Python("kz1048")), "Kazakh", "rk1048 STRK1048-2002").guessed("kk"),
    row("PTCP154", Other, page(Python("ptcp154")), "Kazakh, Asian Cyrillic", "pt154 cp154 cyrillic-asian csPTCP154").guessed("kk tg mn ky tt"),
    row("VISCII", Other, page(IconvLite("viscii")), "Vietnamese", "csVISCII VISCII1.1-1").rare("vi"),
    row("TCVN", Other, page(IconvLite("tcvn")), "Vietnamese, TCVN 5712", "TCVN5712-1 TCVN-5712 VSCII").rare("vi"),
    row("TCVN3", Other, Single(Page::SmallLetters(IconvLite("tcvn"))), "Vietnamese, .VnTime fonts", "VSCII-3").guessed("vi"),
    row("VNI", Other, Keyed(Rule("vni")), "Vietnamese, VNI fonts", "VNI-Windows VNI-Win").guessed("vi"),
    row("ARMSCII-8", Other, page(IconvLite("armscii8")), "Armenian", "").rare("hy"),
    row("Georgian-PS", Other, page(IconvLite("georgianps")), "Georgian", "").rare("ka"),
    row("Georgian-Academy", Other, page(IconvLite("georgianacademy")), "Georgian", "").rare("ka"),
    row("GEOSTD8", Other, page(Rule("geostd8")), "Georgian, MySQL", "").rare("ka"),
    row("hp-roman8", Other, page(Python("hp_roman8")), "Western European, HP-UX and printers", "roman8 r8 hp8 cp1051 csHPRoman8").rare(WESTERN),
    row("DEC-MCS", Other, page(Rule("dec-mcs")), "Western European, VMS and VT220", "dec dec8 csDECMCS").rare(WESTERN),
    row("swe7", Other, page(Rule("swe7")), "Swedish, 7 bits, MySQL", "").rare("sv"),
    row("PalmOS", Other, page(Python("palmos")), "Western European, Palm", "").rare(WESTERN),
    row("GSM-03.38", Other, Keyed(Icu("gsm-03.38-2009")), "SMS, one septet a byte", "gsm gsm7 GSM-7bit").rare(WESTERN),
    row("x-user-defined", Other, web(&web::X_USER_DEFINED_INIT), "high bytes as private use", "").guessed(ANY),
    row("signed-bytes", Other, Single(Page::SignExtended), "bytes that Java or C widened with their sign", "").unlisted(),
    row("UTF-16LE-text-mode", Unicode, Plain(Utf16TextMode), "UTF-16LE whose 0A bytes became 0D 0A", "").unlisted(),
    row("replacement", Other, Single(Page::Empty), "what browsers refuse to read", "").unlisted(),
    row("IBM850", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP850)), "Western European, DOS", "cp850").guessed(WESTERN),
    row("IBM437", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP437)), "US, zip file names, DOS", "cp437 csPC8CodePage437").guessed(WESTERN),
    row("IBM720", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP720)), "Arabic, DOS", "cp720").guessed("ar"),
    row("IBM737", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP737)), "Greek, DOS", "cp737").guessed("el"),
    row("IBM775", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP775)), "Baltic, DOS", "cp775").guessed(BALTIC),
    row("IBM852", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP852)), "Central European, DOS", "cp852").guessed(CENTRAL),
    row("IBM855", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP855)), "Cyrillic, DOS", "cp855").guessed(CYRILLIC),
    row("IBM856", Dos, page(Python("cp856")), "Hebrew, DOS", "cp856").guessed(HEBREW),
    row("IBM857", Dos, Single(Page::DosWithGaps(&dos::DECODING_TABLE_CP857)), "Turkish, DOS", "cp857").guessed(TURKIC),
    row("IBM00858", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP858)), "Western European, with the euro, DOS", "cp858").guessed(WESTERN),
    row("IBM860", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP860)), "Portuguese, DOS", "cp860").guessed("pt"),
    row("IBM861", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP861)), "Icelandic, DOS", "cp861 cp-is").guessed("is fo"),
    row("IBM862", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP862)), "Hebrew, DOS", "cp862").guessed(HEBREW),
    row("IBM863", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP863)), "Canadian French, DOS", "cp863").guessed("fr"),
    row("IBM864", Dos, page(Python("cp864")), "Arabic, DOS", "cp864").guessed("ar"),
    row("IBM865", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP865)), "Nordic, DOS", "cp865").guessed("da nb"),
    row("IBM866", Dos, web(&web::IBM866_INIT), "Russian, DOS", "cp866 alt").guessed("ru uk bg be"),
    row("IBM869", Dos, page(Python("cp869")), "Greek, DOS", "cp869 cp-gr").guessed("el"),
    row("IBM874", Dos, page(Icu("ibm-874_P100-1995")), "Thai, IBM", "").rare("th"),
    row("IBM1006", Dos, page(Python("cp1006")), "Urdu", "cp1006").rare("ur"),
    row("IBM1125", Dos, page(Python("cp1125")), "Ukrainian, DOS", "cp1125 ruscii cp866u").guessed("uk"),
    row("KEYBCS2", Dos, page(Rule("keybcs2")), "Czech and Slovak, DOS", "Kamenicky cp895").rare("cs sk"),
    row("MIK", Dos, page(IconvLite("mik")), "Bulgarian, DOS", "").rare("bg"),
    row("macintosh", Mac, web(&web::MACINTOSH_INIT), "Western European, classic Mac", "mac MacRoman csMacintosh cp10000").guessed(WESTERN),
    row("x-mac-cyrillic", Mac, web(&web::X_MAC_CYRILLIC_INIT), "Cyrillic, Russian, classic Mac", "MacCyrillic mac-ukrainian MacUkraine mac-uk cp10007").guessed(CYRILLIC),
    row("x-mac-ce", Mac, page(Python("mac_latin2")), "Central European, classic Mac", "mac-latin2 MacCentralEurope mac-centeuro cp10029").guessed("pl cs hu sk sl hr lt lv et"),
    row("x-mac-greek", Mac, page(Python("mac_greek")), "Greek, classic Mac", "MacGreek cp10006").guessed("el"),
    row("x-mac-icelandic", Mac, page(Python("mac_iceland")), "Icelandic, classic Mac", "MacIceland mac-is cp10079").guessed("is fo"),
    row("x-mac-turkish", Mac, page(Python("mac_turkish")), "Turkish, classic Mac", "MacTurkish cp10081").guessed(TURKIC),
    row("x-mac-croatian", Mac, page(Python("mac_croatian")), "Croatian, classic Mac", "cp10082").rare("hr sl"),
    row("x-mac-romanian", Mac, page(Python("mac_romanian")), "Romanian, classic Mac", "MacRomania cp10010").rare("ro"),
    row("x-mac-arabic", Mac, page(Python("mac_arabic")), "Arabic, classic Mac", "cp10004").rare("ar"),
    row("x-mac-farsi", Mac, page(Python("mac_farsi")), "Persian, classic Mac", "").rare("fa"),
    row("IBM037", Ebcdic, page(Python("cp037")), "US, EBCDIC", "cp037 ebcdic ebcdic-cp-us ebcdic-cp-ca").guessed(WESTERN),
    row("IBM273", Ebcdic, page(Icu("ibm-273_P100-1995")), "German, EBCDIC", "cp273 cp20273").rare(WESTERN),
    row("IBM277", Ebcdic, page(Icu("ibm-277_P100-1995")), "Danish, Norwegian, EBCDIC", "cp277 cp20277").rare(WESTERN),
    row("IBM278", Ebcdic, page(Icu("ibm-278_P100-1995")), "Finnish, Swedish, EBCDIC", "cp278 cp20278").rare(WESTERN),
    row("IBM280", Ebcdic, page(Icu("ibm-280_P100-1995")), "Italian, EBCDIC", "cp280 cp20280").rare(WESTERN),
    row("IBM284", Ebcdic, page(Icu("ibm-284_P100-1995")), "Spanish, EBCDIC", "cp284 cp20284").rare(WESTERN),
    row("IBM285", Ebcdic, page(Icu("ibm-285_P100-1995")), "British, EBCDIC", "cp285 cp20285").rare(WESTERN),
    row("IBM290", Ebcdic, page(Icu("ibm-290_P100-1995")), "katakana, EBCDIC", "cp290 cp20290").rare("ja-halfwidth"),
    row("IBM297", Ebcdic, page(Icu("ibm-297_P100-1995")), "French, EBCDIC", "cp297 cp20297").rare(WESTERN),
    row("IBM420", Ebcdic, page(Icu("ibm-420_X120-1999")), "Arabic, EBCDIC", "cp420 cp20420").rare("ar"),
    row("IBM424", Ebcdic, page(Python("cp424")), "Hebrew, EBCDIC", "cp424 ebcdic-cp-he cp20424").guessed(HEBREW),
    row("IBM500", Ebcdic, page(Python("cp500")), "international, EBCDIC", "cp500 ebcdic-cp-be ebcdic-cp-ch").guessed(WESTERN),
    row("IBM838", Ebcdic, page(Icu("ibm-838_P100-1995")), "Thai, EBCDIC", "cp838 IBM-Thai cp20838").rare("th"),
    row("IBM870", Ebcdic, page(Icu("ibm-870_P100-1995")), "Central European, EBCDIC", "cp870").rare(CENTRAL),
    row("IBM871", Ebcdic, page(Icu("ibm-871_P100-1995")), "Icelandic, EBCDIC", "cp871 cp20871").rare("is"),
    row("IBM875", Ebcdic, page(Python("cp875")), "Greek, EBCDIC", "cp875").guessed("el"),
    row("IBM1025", Ebcdic, page(Icu("ibm-1025_P100-1995")), "Cyrillic, Russian, EBCDIC", "cp1025 cp21025").rare(CYRILLIC),
    row("IBM1026", Ebcdic, page(Python("cp1026")), "Turkish, EBCDIC", "cp1026").guessed(TURKIC),
    row("IBM1047", Ebcdic, page(Icu("ibm-1047_P100-1995")), "z/OS Unix, EBCDIC", "cp1047").guessed(WESTERN),
    row("IBM1112", Ebcdic, page(Icu("ibm-1112_P100-1995")), "Baltic, EBCDIC", "cp1112").rare(BALTIC),
    row("IBM1122", Ebcdic, page(Icu("ibm-1122_P100-1999")), "Estonian, EBCDIC", "cp1122").rare("et"),
    row("IBM1123", Ebcdic, page(Icu("ibm-1123_P100-1995")), "Ukrainian, EBCDIC", "cp1123").rare("uk"),
    row("IBM1140", Ebcdic, page(Python("cp1140")), "US, with the euro, EBCDIC", "cp1140 IBM01140").guessed(WESTERN),
    row("IBM1141", Ebcdic, page(Icu("ibm-1141_P100-1997")), "IBM273 with the euro, EBCDIC", "cp1141 IBM01141").rare(WESTERN),
    row("IBM1142", Ebcdic, page(Icu("ibm-1142_P100-1997")), "IBM277 with the euro, EBCDIC", "cp1142 IBM01142").rare(WESTERN),
    row("IBM1143", Ebcdic, page(Icu("ibm-1143_P100-1997")), "IBM278 with the euro, EBCDIC", "cp1143 IBM01143").rare(WESTERN),
    row("IBM1144", Ebcdic, page(Icu("ibm-1144_P100-1997")), "IBM280 with the euro, EBCDIC", "cp1144 IBM01144").rare(WESTERN),
    row("IBM1145", Ebcdic, page(Icu("ibm-1145_P100-1997")), "IBM284 with the euro, EBCDIC", "cp1145 IBM01145").rare(WESTERN),
    row("IBM1146", Ebcdic, page(Icu("ibm-1146_P100-1997")), "IBM285 with the euro, EBCDIC", "cp1146 IBM01146").rare(WESTERN),
    row("IBM1147", Ebcdic, page(Icu("ibm-1147_P100-1997")), "IBM297 with the euro, EBCDIC", "cp1147 IBM01147").rare(WESTERN),
    row("IBM1148", Ebcdic, page(Icu("ibm-1148_P100-1997")), "IBM500 with the euro, EBCDIC", "cp1148 IBM01148").rare(WESTERN),
    row("IBM1149", Ebcdic, page(Icu("ibm-1149_P100-1997")), "IBM871 with the euro, EBCDIC", "cp1149 IBM01149").rare(WESTERN),
    row("IBM1153", Ebcdic, page(Icu("ibm-1153_P100-1999")), "IBM870 with the euro, EBCDIC", "cp1153").rare(CENTRAL),
    row("IBM1154", Ebcdic, page(Icu("ibm-1154_P100-1999")), "IBM1025 with the euro, EBCDIC", "cp1154").rare(CYRILLIC),
    row("IBM930", Ebcdic, Shifted(Icu("ibm-930_P120-1999")), "Japanese, katakana, EBCDIC", "cp930 cp5026").rare(JAPANESE),
    row("IBM933", Ebcdic, Shifted(Icu("ibm-933_P110-1995")), "Korean, EBCDIC", "cp933").rare("ko"),
    row("IBM935", Ebcdic, Shifted(Icu("ibm-935_P110-1999")), "Simplified Chinese, EBCDIC", "cp935").rare("zh-Hans"),
    row("IBM937", Ebcdic, Shifted(Icu("ibm-937_P110-1999")), "Traditional Chinese, EBCDIC", "cp937").rare("zh-Hant"),
    row("IBM939", Ebcdic, Shifted(Icu("ibm-939_P120-1999")), "Japanese, Latin, EBCDIC", "cp939 cp5035").rare(JAPANESE),
    row("IBM1388", Ebcdic, Shifted(Icu("ibm-1388_P103-2001")), "Chinese, GBK, EBCDIC", "cp1388").rare("zh-Hans zh-Hant"),
    row("IBM1390", Ebcdic, Shifted(Icu("ibm-1390_P110-2003")), "IBM930 with JIS X 0213, EBCDIC", "cp1390").rare(JAPANESE),
    row("IBM1399", Ebcdic, Shifted(Icu("ibm-1399_P110-2003")), "IBM939 with JIS X 0213, EBCDIC", "cp1399").rare(JAPANESE),
];
