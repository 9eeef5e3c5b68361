//! How each reader spells the encodings that it knows.

use crate::encoding::Encoding;

/// Pairs of `OURS=THEIRS`. A `*` at the end of both sides stands for the same rest of a name. The
/// first pair that fits counts, in either direction.
pub struct Names(&'static str);

/// XML parsers and mail programs take the IANA names, which ours are.
pub static IANA: Names = Names(
    "UTF-16=UTF-16 UTF-16LE=UTF-16 UTF-16BE=UTF-16 UTF-32=UTF-32 UTF-32LE=UTF-32 UTF-32BE=UTF-32 \
     Big5=Big5 CP950=Big5 *=*",
);
/// Browsers know only the encodings of the WHATWG standard.
pub static WEB: Names = Names(
    "UTF-8=UTF-8 US-ASCII=US-ASCII windows-*=windows-* ISO-8859-*=ISO-8859-* KOI8-R=KOI8-R \
     KOI8-U=KOI8-U IBM866=IBM866 TIS-620=TIS-620 macintosh=macintosh x-mac-cyrillic=x-mac-cyrillic \
     GB2312=GB2312 GBK=GBK gb18030=gb18030 Big5=Big5 Shift_JIS=Shift_JIS EUC-JP=EUC-JP \
     ISO-2022-JP=ISO-2022-JP EUC-KR=EUC-KR",
);
/// Python's `shift_jis`, `euc_kr` and `big5` lack the additions that ours have.
pub static PYTHON: Names = Names(
    "UTF-8=utf-8 US-ASCII=ascii windows-*=cp* ISO-8859-8-I=iso-8859-8 ISO-8859-*=iso-8859-* \
     KOI8-R=koi8-r KOI8-U=koi8-u KOI8-T=koi8-t KZ-1048=kz1048 PTCP154=ptcp154 TIS-620=tis-620 \
     IBM00858=cp858 IBM437=cp437 IBM7*=cp7* IBM85*=cp85* IBM86*=cp86* IBM1125=cp1125 \
     macintosh=mac-roman x-mac-ce=mac-latin2 x-mac-icelandic=mac-iceland x-mac-*=mac-* \
     GB2312=gb2312 GBK=gbk gb18030=gb18030 Big5=big5hkscs CP950=cp950 Shift_JIS=cp932 \
     Shift_JIS-2004=shift_jis_2004 EUC-JP=euc-jp EUC-JIS-2004=euc_jis_2004 EUC-KR=cp949 Johab=johab",
);
/// Ruby's `binary` is true of any file, so it names no encoding here.
pub static RUBY: Names = Names(
    "UTF-8=utf-8 US-ASCII=us-ascii windows-*=windows-* ISO-8859-8-I=iso-8859-8 \
     ISO-8859-*=iso-8859-* KOI8-R=koi8-r KOI8-U=koi8-u TIS-620=tis-620 IBM437=ibm437 IBM7*=ibm7* \
     IBM85*=cp85* IBM86*=ibm86* macintosh=macroman x-mac-cyrillic=maccyrillic GB2312=gb2312 GBK=gbk \
     gb18030=gb18030 Big5=big5-hkscs CP950=cp950 Shift_JIS=windows-31j EUC-JP=euc-jp \
     eucJP-ms=eucjp-ms CP51932=cp51932 EUC-KR=cp949 EUC-TW=euc-tw",
);
/// Emacs, Vim and Perl's Encode agree on these.
pub static UNIX: Names = Names(
    "UTF-8=utf-8 US-ASCII=us-ascii windows-*=cp* ISO-8859-8-I=iso-8859-8 ISO-8859-*=iso-8859-* \
     KOI8-R=koi8-r KOI8-U=koi8-u IBM437=cp437 IBM737=cp737 IBM775=cp775 IBM85*=cp85* IBM86*=cp86* \
     GB2312=euc-cn GBK=cp936 gb18030=gb18030 Big5=big5-hkscs CP950=cp950 Shift_JIS=cp932 EUC-JP=euc-jp \
     ISO-2022-JP=iso-2022-jp EUC-KR=cp949 ISO-8859-1=iso-latin-1 ISO-8859-2=iso-latin-2 \
     ISO-8859-9=iso-latin-5 ISO-8859-15=iso-latin-9",
);
/// Perl's `use utf8` has no counterpart for another encoding.
pub static PERL: Names = Names("UTF-8=utf8");
/// The names that `msgfmt` calls portable.
pub static GETTEXT: Names = Names(
    "UTF-8=UTF-8 US-ASCII=ASCII windows-*=CP* ISO-8859-8-I=ISO-8859-8 ISO-8859-*=ISO-8859-* \
     KOI8-R=KOI8-R KOI8-U=KOI8-U KOI8-T=KOI8-T IBM850=CP850 IBM866=CP866 TIS-620=TIS-620 \
     VISCII=VISCII Georgian-PS=GEORGIAN-PS GB2312=GB2312 GBK=GBK gb18030=GB18030 Big5=BIG5-HKSCS \
     CP950=CP950 Shift_JIS=CP932 EUC-JP=EUC-JP EUC-KR=CP949 EUC-TW=EUC-TW Johab=JOHAB",
);
/// Java's `Shift_JIS` and `EUC-KR` lack Microsoft's additions.
pub static JAVA: Names = Names(
    "Shift_JIS=windows-31j EUC-KR=x-windows-949 windows-874=x-windows-874 Big5=Big5-HKSCS \
     CP950=x-windows-950 macintosh=x-MacRoman UTF-8=UTF-8 US-ASCII=US-ASCII windows-*=windows-* \
     ISO-8859-*=ISO-8859-* KOI8-R=KOI8-R KOI8-U=KOI8-U IBM437=IBM437 IBM85*=IBM85* IBM86*=IBM86* \
     TIS-620=TIS-620 GB2312=GB2312 GBK=GBK gb18030=GB18030 EUC-JP=EUC-JP",
);
/// The options of LaTeX's `inputenc`.
pub static INPUTENC: Names = Names(
    "UTF-8=utf8 UTF-8=utf8x US-ASCII=ascii ISO-8859-1=latin1 ISO-8859-2=latin2 ISO-8859-3=latin3 \
     ISO-8859-4=latin4 ISO-8859-9=latin5 ISO-8859-15=latin9 ISO-8859-16=latin10 ISO-8859-5=iso88595 \
     ISO-8859-7=iso-8859-7 windows-1250=cp1250 windows-1251=cp1251 windows-1252=cp1252 \
     windows-1252=ansinew windows-1257=cp1257 IBM437=cp437 IBM850=cp850 IBM852=cp852 IBM855=cp855 \
     IBM00858=cp858 IBM865=cp865 IBM866=cp866 KOI8-R=koi8-r KOI8-U=koi8-u macintosh=applemac \
     x-mac-ce=macce x-mac-cyrillic=maccyr DEC-MCS=decmulti",
);
/// The first argument of LaTeX's `CJK` environment.
pub static CJK: Names =
    Names("UTF-8=UTF8 GB2312=GB GBK=GBK Big5=Bg5 Shift_JIS=SJIS EUC-JP=JIS EUC-KR=KS");
/// Windows numbers its code pages.
pub static CODE_PAGES: Names = Names(
    "UTF-8=65001 US-ASCII=20127 windows-*=* IBM00858=858 IBM437=437 IBM7*=7* IBM85*=85* IBM86*=86* \
     ISO-8859-1=28591 ISO-8859-2=28592 ISO-8859-5=28595 ISO-8859-7=28597 ISO-8859-9=28599 \
     ISO-8859-15=28605 KOI8-R=20866 KOI8-U=21866 macintosh=10000 GBK=936 gb18030=54936 Big5=950 \
     Shift_JIS=932 EUC-JP=51932 EUC-KR=949",
);
/// MySQL's `latin1` is windows-1252, and its `sjis` and `ujis` map some signs otherwise than we do.
pub static MYSQL: Names = Names(
    "UTF-8=utf8mb4 US-ASCII=ascii windows-1252=latin1 ISO-8859-1=latin1 ISO-8859-2=latin2 \
     ISO-8859-7=greek ISO-8859-8=hebrew ISO-8859-9=latin5 ISO-8859-13=latin7 windows-1250=cp1250 \
     windows-1251=cp1251 windows-1256=cp1256 windows-1257=cp1257 KOI8-R=koi8r KOI8-U=koi8u \
     IBM850=cp850 IBM852=cp852 IBM866=cp866 TIS-620=tis620 macintosh=macroman x-mac-ce=macce \
     GB2312=gb2312 GBK=gbk gb18030=gb18030 Big5=big5 Shift_JIS=cp932 EUC-JP=eucjpms \
     eucJP-ms=eucjpms EUC-KR=euckr",
);
pub static POSTGRESQL: Names = Names(
    "UTF-8=UTF8 UTF-8=UNICODE ISO-8859-1=LATIN1 ISO-8859-2=LATIN2 ISO-8859-3=LATIN3 \
     ISO-8859-4=LATIN4 ISO-8859-9=LATIN5 ISO-8859-10=LATIN6 ISO-8859-13=LATIN7 ISO-8859-14=LATIN8 \
     ISO-8859-15=LATIN9 ISO-8859-16=LATIN10 ISO-8859-5=ISO_8859_5 ISO-8859-6=ISO_8859_6 \
     ISO-8859-7=ISO_8859_7 ISO-8859-8=ISO_8859_8 windows-*=WIN* IBM866=WIN866 KOI8-R=KOI8R \
     KOI8-U=KOI8U GB2312=EUC_CN GBK=GBK gb18030=GB18030 Big5=BIG5 Shift_JIS=SJIS EUC-JP=EUC_JP \
     EUC-KR=UHC EUC-TW=EUC_TW Johab=JOHAB",
);

/// Labels that say "do not convert", and so are true of any bytes.
const OF_ANY_BYTES: [&str; 5] = ["binary", "ascii-8bit", "sql_ascii", "raw-text", "no-conversion"];

impl Names {
    fn pairs(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.split_whitespace().filter_map(|pair| pair.split_once('='))
    }

    /// The encoding that a label means to this reader.
    pub fn read(&self, label: &str) -> Option<Encoding> {
        if OF_ANY_BYTES.iter().any(|it| it.eq_ignore_ascii_case(label)) {
            return None;
        }
        let own = self.pairs().find(|pair| pair.1.eq_ignore_ascii_case(label));
        own.map_or(label, |pair| pair.0).parse().ok()
    }

    /// This reader's name for an encoding, or for a superset of it.
    pub fn write(&self, encoding: Encoding) -> Option<String> {
        let spell = |name: &str| {
            self.pairs().find_map(|(ours, theirs)| match ours.strip_suffix('*') {
                Some(start) => name.strip_prefix(start).map(|rest| theirs.replace('*', rest)),
                None => (ours == name).then(|| theirs.to_owned()),
            })
        };
        std::iter::once(encoding).chain(encoding.wider()).find_map(|it| spell(it.name()))
    }
}

#[test]
fn a_written_name_reads_back_as_an_encoding_with_the_same_text() {
    let readers = [
        &IANA,
        &WEB,
        &PYTHON,
        &RUBY,
        &UNIX,
        &GETTEXT,
        &JAVA,
        &INPUTENC,
        &CJK,
        &CODE_PAGES,
        &MYSQL,
        &POSTGRESQL,
    ];
    let samples = ["Grüße", "Привет", "Ελλάδα", "Łódź", "中文", "日本語です", "한국어", "ไทย"];
    for (names, encoding) in
        readers.iter().flat_map(|it| Encoding::concrete().map(move |e| (it, e)))
    {
        let Some(name) = names.write(encoding).filter(|_| encoding.codec().is_ascii_compatible())
        else {
            continue;
        };
        let read = names.read(&name).unwrap_or_else(|| panic!("{name}, for {encoding}"));
        // Windows has no code page with the rows that Hong Kong added to Big5, such as Cyrillic.
        let samples = if name == "950" { &samples[4..5] } else { &samples[..] };
        for bytes in samples.iter().filter_map(|text| encoding.encode(text).ok()) {
            assert_eq!(read.decode(&bytes), encoding.decode(&bytes), "{name}, for {encoding}");
        }
    }
}
