//! The built-in encodings, one row each.

use encoding_rs as web;
use oem_cp::code_table as dos;

use super::ByteOrder::{Big, Little};
use super::Codec::{self, Hz, Iso2022Jp, Iso2022Kr, Ucs2, Utf7, Utf8, Utf16, Utf32};
use super::code_pages as pages;
use super::double_byte::Family;
use super::single_byte::Page;
use Form::{ByBom, Double, Plain, Single};
use Group::{Cjk, Dos, Ebcdic, Iso, Mac, Other, Unicode, Windows};

/// The world that an encoding comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Unicode,
    Cjk,
    Windows,
    Iso,
    Dos,
    Mac,
    Ebcdic,
    Other,
    Custom,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Plain(Codec),
    /// The little- and the big-endian encoding that the BOM chooses between.
    ByBom(&'static str, &'static str),
    Single(Page),
    Double(Family),
}

pub(super) struct Spec {
    pub name: &'static str,
    pub group: Group,
    pub form: Form,
    pub about: &'static str,
    /// Other names, apart by spaces. Vendors' prefixes to a page number need no listing.
    pub aliases: &'static str,
    /// The encodings that accept more, apart by spaces.
    pub wider: &'static str,
}

const fn row(
    name: &'static str,
    group: Group,
    form: Form,
    about: &'static str,
    aliases: &'static str,
) -> Spec {
    Spec { name, group, form, about, aliases, wider: "" }
}

impl Spec {
    const fn within(self, wider: &'static str) -> Self {
        Self { wider, ..self }
    }
}

const fn web(encoding: &'static web::Encoding) -> Form {
    Single(Page::Web(encoding))
}

const fn generated(table: &'static [u16; 256]) -> Form {
    Single(Page::Generated(table))
}

#[rustfmt::skip]
pub(super) const SPECS: &[Spec] = &[
    row("UTF-8", Unicode, Plain(Utf8), "Unicode, the web and Unix", "utf-8-sig utf-8-bom utf8mb4 utf8mb3 u8 utf cp65001 unicode-1-1-utf-8 csUTF8"),
    row("UTF-16LE", Unicode, Plain(Utf16(Little)), "Unicode, Windows", "cp1200 UnicodeLittleUnmarked UnicodeLittle unicodeFEFF"),
    row("UTF-16BE", Unicode, Plain(Utf16(Big)), "Unicode, Java", "cp1201 UnicodeBigUnmarked UnicodeBig unicodeFFFE BigEndianUnicode"),
    row("UTF-16", Unicode, ByBom("UTF-16LE", "UTF-16BE"), "Unicode, byte order by the BOM", "u16 unicode"),
    row("UTF-32LE", Unicode, Plain(Utf32(Little)), "Unicode, four bytes each", "UCS-4LE cp12000"),
    row("UTF-32BE", Unicode, Plain(Utf32(Big)), "Unicode, four bytes each", "UCS-4BE cp12001"),
    row("UTF-32", Unicode, ByBom("UTF-32LE", "UTF-32BE"), "Unicode, byte order by the BOM", "UCS-4 u32 ISO-10646-UCS-4"),
    row("UCS-2LE", Unicode, Plain(Ucs2(Little)), "Unicode without surrogates", "").within("UTF-16LE"),
    row("UCS-2BE", Unicode, Plain(Ucs2(Big)), "Unicode without surrogates", "").within("UTF-16BE"),
    row("UCS-2", Unicode, ByBom("UCS-2LE", "UCS-2BE"), "Unicode, byte order by the BOM", "ISO-10646-UCS-2 csUnicode"),
    row("UTF-7", Unicode, Plain(Utf7), "Unicode in 7-bit mail", "u7 cp65000 unicode-1-1-utf-7"),
    row("GB2312", Cjk, Double(Family::Gb2312), "Simplified Chinese, 1980", "EUC-CN chinese csGB2312 GB_2312-80 GB2312-1980 iso-ir-58 csISO58GB231280 cp20936 cp51936").within("GBK gb18030"),
    row("GBK", Cjk, Double(Family::Gbk), "Simplified Chinese, Windows", "CP936 MS936 mswin-936 GB13000").within("gb18030"),
    row("gb18030", Cjk, Double(Family::Gb18030), "Chinese, all of Unicode", "GB18030-2000 GB18030-2005 GB18030-2022 cp54936"),
    row("HZ-GB-2312", Cjk, Plain(Hz), "Simplified Chinese in 7-bit news", "hz hz-gb cp52936"),
    row("Big5", Cjk, Double(Family::Big5), "Traditional Chinese, with HKSCS", "cp950 Big5-HKSCS hkscs big5-tw cn-big5 csBig5 x-x-big5 BigFive"),
    row("Shift_JIS", Cjk, Double(Family::ShiftJis), "Japanese, Windows", "sjis cp932 windows-31j MS_Kanji csShiftJIS csWindows31J sjis-win"),
    row("EUC-JP", Cjk, Double(Family::EucJp), "Japanese, Unix", "ujis eucjp-ms eucjp-win cp51932 cp20932 csEUCPkdFmtJapanese"),
    row("ISO-2022-JP", Cjk, Plain(Iso2022Jp), "Japanese in 7-bit mail", "jis csISO2022JP cp50220 cp50221"),
    row("EUC-KR", Cjk, Double(Family::EucKr), "Korean, Windows and Unix", "cp949 uhc korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksx1001 csEUCKR iso-ir-149 cp51949"),
    row("Johab", Cjk, Double(Family::Johab), "Korean, composed from letters", "cp1361"),
    row("ISO-2022-KR", Cjk, Plain(Iso2022Kr), "Korean in 7-bit mail", "csISO2022KR cp50225"),
    row("windows-874", Windows, web(&web::WINDOWS_874_INIT), "Thai", "cp874"),
    row("windows-1250", Windows, web(&web::WINDOWS_1250_INIT), "Central European", "cp1250 ms-ee"),
    row("windows-1251", Windows, web(&web::WINDOWS_1251_INIT), "Cyrillic, Russian", "cp1251 ms-cyrl"),
    row("windows-1252", Windows, web(&web::WINDOWS_1252_INIT), "Western European", "cp1252 ms-ansi"),
    row("windows-1253", Windows, web(&web::WINDOWS_1253_INIT), "Greek", "cp1253 ms-greek"),
    row("windows-1254", Windows, web(&web::WINDOWS_1254_INIT), "Turkish", "cp1254 ms-turk"),
    row("windows-1255", Windows, web(&web::WINDOWS_1255_INIT), "Hebrew", "cp1255 ms-hebr"),
    row("windows-1256", Windows, web(&web::WINDOWS_1256_INIT), "Arabic, Persian, Urdu", "cp1256 ms-arab"),
    row("windows-1257", Windows, web(&web::WINDOWS_1257_INIT), "Baltic", "cp1257 winbaltrim"),
    row("windows-1258", Windows, web(&web::WINDOWS_1258_INIT), "Vietnamese", "cp1258"),
    row("US-ASCII", Iso, Single(Page::Ascii), "English, 7 bits", "ascii us ANSI_X3.4-1968 ANSI_X3.4-1986 ISO646-US 646 cp367 cp20127 iso-ir-6 csASCII").within("UTF-8 windows-1252"),
    row("ISO-8859-1", Iso, Single(Page::Iso(&web::WINDOWS_1252_INIT)), "Western European", "latin1 l1 latin cp819 iso-ir-100 csISOLatin1 ISO_8859-1:1987 8859-1 cp28591"),
    row("ISO-8859-2", Iso, web(&web::ISO_8859_2_INIT), "Central European", "latin2 l2 cp912 iso-ir-101 csISOLatin2 ISO_8859-2:1987 8859-2 cp28592"),
    row("ISO-8859-3", Iso, web(&web::ISO_8859_3_INIT), "Maltese, Esperanto", "latin3 l3 iso-ir-109 csISOLatin3 ISO_8859-3:1988 8859-3 cp28593"),
    row("ISO-8859-4", Iso, web(&web::ISO_8859_4_INIT), "Baltic, older", "latin4 l4 iso-ir-110 csISOLatin4 ISO_8859-4:1988 8859-4 cp28594"),
    row("ISO-8859-5", Iso, web(&web::ISO_8859_5_INIT), "Cyrillic, Russian", "cyrillic cp915 iso-ir-144 csISOLatinCyrillic ISO_8859-5:1988 8859-5 cp28595"),
    row("ISO-8859-6", Iso, web(&web::ISO_8859_6_INIT), "Arabic", "arabic asmo-708 ecma-114 iso-ir-127 csISOLatinArabic ISO_8859-6:1987 iso-8859-6-i iso-8859-6-e 8859-6 cp28596"),
    row("ISO-8859-7", Iso, web(&web::ISO_8859_7_INIT), "Greek", "greek greek8 elot_928 ecma-118 cp813 iso-ir-126 csISOLatinGreek ISO_8859-7:1987 8859-7 cp28597").within("windows-1253"),
    row("ISO-8859-8", Iso, web(&web::ISO_8859_8_INIT), "Hebrew, visual order", "hebrew visual cp916 iso-ir-138 csISOLatinHebrew ISO_8859-8:1988 iso-8859-8-e 8859-8 cp28598").within("windows-1255"),
    row("ISO-8859-8-I", Iso, web(&web::ISO_8859_8_I_INIT), "Hebrew, logical order", "logical csISO88598I cp38598").within("windows-1255"),
    row("ISO-8859-9", Iso, Single(Page::Iso(&web::WINDOWS_1254_INIT)), "Turkish", "latin5 l5 cp920 iso-ir-148 csISOLatin5 ISO_8859-9:1989 8859-9 cp28599"),
    row("ISO-8859-10", Iso, web(&web::ISO_8859_10_INIT), "Nordic", "latin6 l6 iso-ir-157 csISOLatin6 8859-10"),
    row("ISO-8859-11", Iso, Single(Page::Iso(&web::WINDOWS_874_INIT)), "Thai", "thai 8859-11"),
    row("ISO-8859-13", Iso, web(&web::ISO_8859_13_INIT), "Baltic", "latin7 l7 iso-ir-179 8859-13 cp28603"),
    row("ISO-8859-14", Iso, web(&web::ISO_8859_14_INIT), "Celtic", "latin8 l8 iso-celtic iso-ir-199 8859-14"),
    row("ISO-8859-15", Iso, web(&web::ISO_8859_15_INIT), "Western European, with the euro", "latin9 l9 latin0 cp923 csISOLatin9 8859-15 cp28605"),
    row("ISO-8859-16", Iso, web(&web::ISO_8859_16_INIT), "Romanian, South-Eastern European", "latin10 l10 iso-ir-226 8859-16"),
    row("TIS-620", Iso, Single(Page::Tis620), "Thai", "TIS620-0 TIS620.2533-0 iso-ir-166").within("ISO-8859-11 windows-874"),
    row("KOI8-R", Other, web(&web::KOI8_R_INIT), "Russian, Unix", "koi8 koi csKOI8R cp20866 cp878"),
    row("KOI8-U", Other, web(&web::KOI8_U_INIT), "Ukrainian, Unix", "koi8-ru cp21866"),
    row("KOI8-T", Other, generated(&pages::KOI8_T), "Tajik", ""),
    row("KZ-1048", Other, generated(&pages::KZ1048), "Kazakh", "rk1048 STRK1048-2002"),
    row("PTCP154", Other, generated(&pages::PTCP154), "Kazakh, Asian Cyrillic", "pt154 cp154 cyrillic-asian csPTCP154"),
    row("x-user-defined", Other, web(&web::X_USER_DEFINED_INIT), "high bytes as private use", ""),
    row("IBM437", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP437)), "US, zip file names, DOS", "cp437 csPC8CodePage437"),
    row("IBM720", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP720)), "Arabic, DOS", "cp720"),
    row("IBM737", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP737)), "Greek, DOS", "cp737"),
    row("IBM775", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP775)), "Baltic, DOS", "cp775"),
    row("IBM850", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP850)), "Western European, DOS", "cp850"),
    row("IBM852", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP852)), "Central European, DOS", "cp852"),
    row("IBM855", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP855)), "Cyrillic, DOS", "cp855"),
    row("IBM856", Dos, generated(&pages::CP856), "Hebrew, DOS", "cp856"),
    row("IBM857", Dos, Single(Page::DosWithGaps(&dos::DECODING_TABLE_CP857)), "Turkish, DOS", "cp857"),
    row("IBM00858", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP858)), "Western European, with the euro, DOS", "cp858"),
    row("IBM860", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP860)), "Portuguese, DOS", "cp860"),
    row("IBM861", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP861)), "Icelandic, DOS", "cp861 cp-is"),
    row("IBM862", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP862)), "Hebrew, DOS", "cp862"),
    row("IBM863", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP863)), "Canadian French, DOS", "cp863"),
    row("IBM864", Dos, generated(&pages::CP864), "Arabic, DOS", "cp864"),
    row("IBM865", Dos, Single(Page::Dos(&dos::DECODING_TABLE_CP865)), "Nordic, DOS", "cp865"),
    row("IBM866", Dos, web(&web::IBM866_INIT), "Russian, DOS", "cp866"),
    row("IBM869", Dos, generated(&pages::CP869), "Greek, DOS", "cp869 cp-gr"),
    row("IBM1125", Dos, generated(&pages::CP1125), "Ukrainian, DOS", "cp1125 ruscii cp866u"),
    row("macintosh", Mac, web(&web::MACINTOSH_INIT), "Western European, classic Mac", "mac MacRoman csMacintosh cp10000"),
    row("x-mac-cyrillic", Mac, web(&web::X_MAC_CYRILLIC_INIT), "Cyrillic, Russian, classic Mac", "MacCyrillic mac-ukrainian MacUkraine mac-uk cp10007"),
    row("x-mac-ce", Mac, generated(&pages::MAC_LATIN2), "Central European, classic Mac", "mac-latin2 MacCentralEurope mac-centeuro cp10029"),
    row("x-mac-greek", Mac, generated(&pages::MAC_GREEK), "Greek, classic Mac", "MacGreek cp10006"),
    row("x-mac-icelandic", Mac, generated(&pages::MAC_ICELAND), "Icelandic, classic Mac", "MacIceland mac-is cp10079"),
    row("x-mac-turkish", Mac, generated(&pages::MAC_TURKISH), "Turkish, classic Mac", "MacTurkish cp10081"),
    row("IBM037", Ebcdic, generated(&pages::CP037), "US, EBCDIC", "cp037 ebcdic ebcdic-cp-us ebcdic-cp-ca"),
    row("IBM424", Ebcdic, generated(&pages::CP424), "Hebrew, EBCDIC", "cp424 ebcdic-cp-he cp20424"),
    row("IBM500", Ebcdic, generated(&pages::CP500), "international, EBCDIC", "cp500 ebcdic-cp-be ebcdic-cp-ch"),
    row("IBM875", Ebcdic, generated(&pages::CP875), "Greek, EBCDIC", "cp875"),
    row("IBM1026", Ebcdic, generated(&pages::CP1026), "Turkish, EBCDIC", "cp1026"),
    row("IBM1047", Ebcdic, generated(&pages::CP1047), "z/OS Unix, EBCDIC", "cp1047"),
    row("IBM1140", Ebcdic, generated(&pages::CP1140), "US, with the euro, EBCDIC", "cp1140 IBM01140"),
];
