### English. Every other file here has these same messages; see docs/settings.md.

## The bit pane, and why bytes are invalid. The commands print the English ones too.

shift-announces = announces { $set } as the set that { $caller } selects
shift-to-announced = switches to the set that this line has announced
shift-back = switches back to the set before SO
label-bits = { $count } bits
label-float = float { $count }
bits-packed = decimal, { $count } digits and a sign
label-packed = packed
label-cluster = cluster
label-normal-form = normal form
bits-nfc-differs = NFC differs: { $composed }
bits-several = one { $encoding } code for { $count } characters
bits-bom-order = declares { $encoding }, { $order }
bits-bom-signature = declares { $encoding }; it has no byte order, so this is only a signature
bits-bom-rule = U+FEFF at the start of the input is a byte order mark, not text
bits-shift = shift
shift-to-pairs = switches to two bytes a character
shift-to-singles = switches to one byte a character
shift-to-wide-set = switches to { $set }: two bytes a character
shift-to-set = switches to { $set }
shift-to-base64 = starts Base64 of UTF-16
shift-from-base64 = ends Base64
shift-joins-lines = joins this line to the next
bits-place = { $block } · plane { $plane } ({ $name }), row { $row }, cell { $cell }
label-block = block
label-also = also
structure-grid = { $set } row { $row }, cell { $cell }
structure-selected = { $byte } selects { $set }
structure-base64 = Base64 digits: six bits of UTF-16 each
structure-long-nul = NUL in two bytes, so that no byte is 00
structure-cesu = two surrogates, three bytes each
structure-as-utf8 = as in UTF-8
structure-shifted = a pair, between SO and SI
structure-four-bytes = four bytes: 81-FE 30-39 81-FE 30-39 · index { $index }
structure-pair = lead { $leads } · trail { $trails }
structure-one-byte = one byte: { $bits }
structure-one-code = one code of { $count } bytes
structure-plane = { $set } plane { $plane },
label-digits = digits
order-little = little-endian: low byte first
order-big = big-endian: high byte first
bits-identity = { $name } · { $category } ({ $code }) · { $script } · { $width }
label-pattern = pattern
label-code-point = code point
label-surrogates = surrogates
bits-invalid = invalid { $encoding }: { $reason }
label-found = found
label-rule = rule
rule-spare-bits = these bits are all 0, so fewer bytes would do
rule-surrogate = 11011 starts D800-DFFF, which only UTF-16 may use
rule-plane-bits = these bits pass plane 16, the last (10000)
rule-continuation = a continuation byte must start with 10
rule-stray = 10 continues a character, and none is open here
rule-lead-counts = the lead's 1 bits count the bytes that must come
rule-lead-range = a lead byte lies between C2 and F4
rule-high-then-low = a unit that starts with 110110 must precede one with 110111
rule-surrogate-pair = a high surrogate (D800-DBFF) and a low one (DC00-DFFF) come as a pair
rule-four-bytes = a pair of surrogates must be written as one character of four bytes
rule-fewer-bytes = fewer bytes would do
rule-last-plane = plane 16 is the last
rule-plane-units = these bits pass plane 16, the last
rule-trail = this byte cannot continue the one before it
rule-more-bytes = more bytes must follow
rule-high-bit = the high bit must be 0
rule-unassigned = no character has this code
rule-no-start = no sequence of the encoding starts so
bits-reading = { $bytes } is { $text } in { $encoding }
bits-like-overlong = has UTF-8's pattern, as an overlong '{ $shown }'
bits-like-utf8 = has UTF-8's pattern, as '{ $shown }'
label-like-utf8 = like UTF-8
fault-overlong = { $bytes } is an overlong '{ $shown }' ({ $code }) that lax decoders accept; UTF-8 allows only { $shortest }
fault-cesu = { $bytes } is an encoded surrogate pair: CESU-8 for { $shown } ({ $code }), which UTF-8 writes { $proper }
fault-encoded-surrogate = { $bytes } is the encoded surrogate U+{ $value }, half of a UTF-16 pair and no character
fault-starts = { $lead } starts a { $length }-byte UTF-8 sequence
fault-stray = { $lead } is a stray continuation byte: no lead byte comes before it
fault-truncated-utf8 = { $starts }, but it is truncated by the end of the input
fault-follows = { $starts }, but { $next } follows
fault-follows-bytes = { $starts }, but { $next } follows { $bytes }
fault-would-be-overlong = { $starts } that { $next } would make overlong
fault-would-be-surrogate = { $starts } that { $next } would make a surrogate
fault-would-be-above = { $starts } that { $next } would put above U+10FFFF
fault-never = { $lead } never appears in UTF-8
fault-lone-surrogate = { $bytes } is the unpaired surrogate U+{ $value }, which is no character
fault-surrogates-for-four = { $bytes } is a pair of surrogates, as in CESU-8; { $name } writes four bytes
fault-plain-nul = 0x00 never appears in { $name }, whose NUL is C0 80
fault-four-for-surrogates = 0x{ $bytes } starts four bytes of UTF-8; { $name } writes two surrogates instead
fault-truncated = { $bytes } starts a { $name } sequence that is truncated by the end of the input
fault-odd-byte = { $bytes } is an odd final byte: { $name } needs two bytes for each unit
fault-base64-surrogate = { $bytes } is Base64 for an unpaired surrogate
fault-no-low = { $unit } is an unpaired surrogate: no low one (DC00-DFFF) follows it
fault-no-high = { $unit } is an unpaired surrogate: no high one (D800-DBFF) precedes it
fault-surrogate = { $unit } is a surrogate, which { $name } does not allow
fault-wrong-trail = { $lead } starts a { $name } sequence, but { $wrong } follows (trail bytes are { $trails })
fault-utf7-escape = { $bytes } is a bad escape: UTF-7 needs whole characters of Base64 after +
fault-imap-escape = { $bytes } is a bad escape: { $name } needs whole characters of Base64 between & and -, and none of printable ASCII
fault-escape = { $bytes } is a bad escape: { $name } does not define it
fault-unassigned = { $bytes } is unassigned in { $name }
fault-well-formed = { $bytes } is well-formed but unassigned in { $name }
fault-wrong-mode = { $bytes } cannot stand in this mode of { $name }
fault-no-lead = { $bytes } cannot start a character in { $name }
fault-wider = { $wider } accepts it as { $shown } ({ $code })
fault-long-trails = { $usual }, or 30-39 81-FE 30-39
fault-above-maximum = { $bytes } would be U+{ $value }, above U+10FFFF

## Suspicious characters

suspicious-bidi = { $it } is a bidi control: it reorders the text shown around it
suspicious-invisible = { $it } is invisible, so texts that look equal may differ
suspicious-bom = { $it } is a BOM in mid-file, as left by joining files
suspicious-c1 = { $it } is a C1 control: often windows-1252 read as ISO-8859-1
suspicious-control = { $it } is a control character, which many importers refuse
suspicious-replacement = { $it } marks text that an earlier conversion lost
suspicious-noncharacter = { $it } is never meant for interchange
suspicious-look-alike = { $it } is a look-alike inside a { $script } word
suspicious-line-end = mixed line endings: this line ends in { $found }, the first in { $first }

## How mojibake came about

chain-twice = { $link }, twice
chain-times = { $link }, { $count } times
chain-then = { $first }; then { $next }
advice-repeated = { $advice } It happened more than once, so some step repeats it on each save or import.
chain-misread = { $written } read as { $read }
chain-replaced = lost: a decoder put U+FFFD for bytes that it rejected
chain-question-marks = lost: an encoder put ? for characters that it lacked
chain-debug-fill = never text: uninitialised memory (CC, CD or DD bytes) read as GBK or the like
advice-replaced = The bytes are gone. Go back to the source, and open it in its real encoding.
advice-question-marks = The characters are gone. Go back to the source, and save it as UTF-8.
advice-debug-fill = The program printed a buffer that it had not filled: look for a missing NUL terminator.
advice-declare = A BOM in the file, or a declared charset, stops readers from guessing.
advice-powershell = Windows PowerShell's > writes UTF-16; Out-File -Encoding utf8 does not.
advice-zip = Zip tools do this to file names that lack the UTF-8 flag.
advice-console = Windows consoles do this; chcp 65001 switches one to UTF-8.
advice-mac = Old Mac programs do this, Excel with CSV files among them.
advice-charset = Look for a missing charset=utf-8, a latin1 database connection, or a file opened in the system's default encoding.
advice-default = Programs fall back on their own system's encoding when nothing names one; UTF-8 avoids that.
advice-misread = Tell the program that read it as { $read } that it is { $written }. { $usual_cause }

## How two inputs differ

diff-same-bytes = the same bytes
diff-read-otherwise = the same bytes, read as different text
diff-same-text = the same text
diff-unaligned-line = too different to align from line { $line } of A on
diff-unaligned-byte = too different to align from byte { $offset } of A on
diff-unaligned = too different to align
diff-but-mojibake = the same text but for mojibake
diff-same-look = they look the same
diff-they-use = they use { $what }
diff-and = { $most } and { $last }
diff-text-differs = the text differs in { $digits } { $count ->
        [one] place
       *[other] places
    }
diff-bytes-differ = the bytes differ in { $digits } { $count ->
        [one] place
       *[other] places
    }
diff-one-is = { $side } is { $encoding }
diff-each-is = A is { $a }, and B is { $b }
diff-binary = binary data
diff-has = { $side } has { $what }
diff-only-in = only in { $side }
diff-changed = changed
diff-several = { $count } { $things }

## The panes, the status line and errors

join-list = { $first }, { $next }
join-clauses = { $first }; { $next }
