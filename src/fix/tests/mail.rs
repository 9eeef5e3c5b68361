use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use mailparse::MailHeaderMap;

use super::{encode, fix, garble};

const TEXT: &str = "Привет! Встреча перенесена на пятницу.";

fn message(subject: &str, charset: &str, transfer: &str, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "From: a@example.org\r\nSubject: {subject}\r\nMIME-Version: 1.0\r\n\
         Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
         Content-Type: text/plain; charset={charset}\r\n\
         Content-Transfer-Encoding: {transfer}\r\n\r\n"
    );
    [head.as_bytes(), body, ATTACHMENT].concat()
}

const ATTACHMENT: &[u8] = b"\r\n--b\r\nContent-Type: text/csv\r\n\
    Content-Disposition: attachment; filename=a.csv\r\n\r\ncaf\xC3\x83\xC2\xA9 \xE9\r\n--b--\r\n";

/// The subject and the text, as a reader who believes the labels sees them.
fn read(mail: &[u8]) -> (String, String) {
    assert!(mail.ends_with(ATTACHMENT));
    let mail = mailparse::parse_mail(mail).unwrap();
    let text = mail.subparts[0].get_body().unwrap().trim_end().to_owned();
    (mail.headers.get_first_value("Subject").unwrap(), text)
}

#[test]
fn every_label_is_true_afterwards() {
    let base64 = |bytes: &[u8]| BASE64_STANDARD.encode(bytes).into_bytes();
    let bodies = [
        ("koi8-r", "8bit", encode("koi8-r", TEXT)),
        ("iso-8859-1", "8bit", encode("cp1251", TEXT)),
        ("iso-8859-1", "base64", base64(TEXT.as_bytes())),
        ("iso-8859-1", "base64", base64(&encode("cp1251", TEXT))),
        ("utf-8", "base64", base64(garble(TEXT).as_bytes())),
        ("utf-8", "quoted-printable", quoted_printable::encode(garble(TEXT))),
    ];
    let subject = format!("=?utf-8?B?{}?=", BASE64_STANDARD.encode(garble("Réunion reportée")));
    for (charset, transfer, body) in bodies {
        let once = fix("a.eml", message(&subject, charset, transfer, &body)).output;
        assert_eq!(read(&once), ("Réunion reportée".into(), TEXT.into()), "{charset} {transfer}");
        assert_eq!(fix("a.eml", &once).edits, []);
    }
}

#[test]
fn a_wrapped_part_with_a_true_label_stays() {
    let body = BASE64_STANDARD.encode(encode("koi8-r", TEXT));
    assert_eq!(fix("a.eml", message("Hi", "koi8-r", "base64", body.as_bytes())).edits, []);
}

#[test]
fn each_message_of_a_mailbox_has_its_own_charset() {
    let from = b"From a@example.org Mon Jan  1 00:00:00 2024\n";
    let mailbox = |parts: [(&str, Vec<u8>); 2]| {
        parts.map(|(label, body)| [&from[..], &message("Hi", label, "8bit", &body), b"\n"].concat())
    };
    let old = mailbox([("koi8-r", encode("koi8-r", TEXT)), ("cp866", encode("cp866", TEXT))]);
    let new = mailbox([("utf-8", TEXT.into()), ("utf-8", TEXT.into())]);
    assert!(fix("a.mbox", old.concat()).output.eq_ignore_ascii_case(&new.concat()));
}

#[test]
fn a_change_warns_of_the_signature_that_it_voids() {
    let mail = message("cafÃ©", "utf-8", "7bit", b"Hello");
    let fixed = fix("a.eml", [b"DKIM-Signature: v=1; b=AAAA\r\n", &mail[..]].concat());
    assert!(fixed.warnings[0].message.contains("signature"));
}

#[test]
fn a_repaired_line_of_quoted_printable_starts_no_part_and_no_message() {
    let long = format!("--b {}", "x".repeat(100));
    let text = format!("From {TEXT}\r\n--b\r\n{long}\r\nFrom here");
    let body = quoted_printable::encode_to_str(garble(&text)).replace("\n-", "\n=2D");
    let once = fix("a.eml", message("Hi", "utf-8", "quoted-printable", body.as_bytes())).output;
    assert_eq!(read(&once).1, text);
    let lines = || once.split(|&byte| byte == b'\n');
    assert!(lines().all(|line| line.trim_ascii_end().len() <= 76 && !line.starts_with(b"From ")));
}

#[test]
fn a_paragraph_that_starts_with_from_is_no_message() {
    let mailbox = |label: &str| {
        format!(
            "From a Mon\nFrom: a@b\nContent-Type: text/plain; charset={label}\n\n{TEXT}\n\nFrom us: {TEXT}\n"
        )
    };
    assert_eq!(
        fix("a.mbox", encode("koi8-r", &mailbox("koi8-r"))).output,
        mailbox("utf-8").as_bytes()
    );
}

#[test]
fn a_long_body_comes_in_blocks_under_a_true_length() {
    let mail = |body: String| {
        let head = "From: a@example.org\nContent-Type: text/plain; charset=utf-8\n";
        format!("{head}Content-Length: {}\n\n{body}", body.len())
    };
    let body = format!("{TEXT}\n").repeat(200);
    let fixed = fix("a.eml", mail(garble(&body)));
    assert!(fixed.output == mail(body).as_bytes());
    assert_eq!(fixed.edits.last().map(|edit| edit.line), Some(204));
}

#[test]
fn many_parts_are_each_repaired_and_warned_of_only_so_often() {
    let mail = |text: &str| {
        let pair = format!(
            "--b\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n{text}\n\
             --b\nContent-Transfer-Encoding: base64\n\n!!!\n"
        );
        format!(
            "From: a@b\nContent-Type: multipart/mixed; boundary=b\n\n{}--b--\n",
            pair.repeat(100)
        )
    };
    let fixed = fix("a.eml", mail(&garble(TEXT)));
    assert!(fixed.output == mail(TEXT).as_bytes());
    assert_eq!(fixed.warnings.len(), 20);
    assert_eq!(fixed.warnings[19].line, 3 + 20 * 9);
}
