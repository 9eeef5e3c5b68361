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
suspicious-nfc = { $cure } is decomposed, so it differs from the same letter as typed; fix --also nfc joins it
suspicious-form = { $it } looks like { $cure }, but a search for that misses it; fix --also { $kind } replaces it
suspicious-entities = an HTML entity that was escaped twice; fix --also entities reads it
suspicious-pdf = { $it } is what a PDF leaves for { $cure }; fix --also pdf replaces it
suspicious-visual-hebrew = { $it } ends words but starts this one, so the Hebrew is probably stored backwards, in visual order
suspicious-zawgyi = { $it } cannot stand here in Unicode, so the Burmese is probably written for the Zawgyi font
suspicious-look-alike = { $it } is a look-alike inside a { $script } word
suspicious-line-end = mixed line endings: this line ends in { $found }, the first in { $first }
search-empty = type something to look for
search-too-long = too long: at most { $characters } characters or { $bytes } bytes
search-only-wildcards = give at least one byte that is not ??
search-lacking = { $encoding } has no { $character }; try the search in any encoding
search-bad-regex = not a regular expression: { $why }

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
advice-misread = Tell the program that read it as { $read } that it is { $written }.
culprit-python = Python's open() without an encoding: pass encoding="{ $name }".
culprit-java = Java's new String(bytes) or FileReader: pass Charset.forName("{ $name }").
culprit-mysql = A latin1 connection to MySQL: connect with charset={ $name }, or run SET NAMES { $name }.
culprit-http = An HTTP response that names no charset: send charset={ $written } in its Content-Type.
culprit-excel = Excel opening a CSV file: start the file with a BOM, as mojiscope convert -t utf-8-sig does.
culprit-get-content = Windows PowerShell's Get-Content and Import-Csv: pass -Encoding UTF8.
culprit-redirection = Windows PowerShell's >, which writes UTF-16: use Out-File -Encoding utf8.
culprit-pipe = PowerShell's > or | after a program: first set [Console]::OutputEncoding to { $written }.
culprit-console = A Windows console: run chcp { $name } in it.
culprit-zip = A zip tool that found no UTF-8 flag on a name: list the repairs with mojiscope names.
culprit-mac = A Mac program that falls back on Mac Roman: choose { $written } when you open or import the file.
culprit-assumes-utf8 = A program that takes every file for UTF-8: convert the file first, with mojiscope convert -f { $written }.
culprit-system = A program that falls back on its own system's encoding: name { $written } to it, or use UTF-8 on both sides.
culprit-byte-order = A reader that had to guess: start the file with a BOM, or declare its charset.
culprit-line = • { $culprit }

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

## Keys: what each action does, and its hint for the last line

key-search-syntax = Read the query in any encoding, as a regular expression, as hex or as text
    .hint = any encoding / regex / hex
key-earlier-query = An earlier query
    .hint = history
key-later-query = A later query
key-start-search = Search; with no query, for the last one again
key-run-command = Go to 0x1f0, 496, 0x1f0+16, -16, 50% or L120; or run s/OLD/NEW/, columns N, relative WORD, w, w PATH, wq, q or q!
    .hint = 0x1f0+16  50%  L120  s/a/b/  columns  relative
key-line-end-or-pad = A line end; over a selection, fill its rest with spaces or 00
    .hint = pad
key-type-in-other-pane = Type in the other pane; the arrows move
    .hint = hex / text
key-stop-typing = End
    .hint = done
key-take-table = Take this table, and offer to save it as a .tbl file
    .hint = take and save as .tbl
key-answer-yes = Go on, and drop the edits
    .hint = yes
key-save-first = Save them first
    .hint = save first
key-answer-no = Stay
    .hint = no
key-take-encoding = Take the encoding, or load the typed .tbl path; typing filters the list
    .hint = take
key-accept-remedy = Accept the selected edit; in binary data, show that encoding
    .hint = accept
key-copy-remedy = Copy the corrected text
    .hint = copy
key-go-to-string = Go there, and adopt its encoding; typing filters the list
    .hint = go there
key-diagnose-pasted = Right after a paste: diagnose it
    .hint = diagnose
key-scratch-syntax = Read the line as text, hex or escapes
    .hint = text / hex / escapes
key-scratch-done = Go to the panes
    .hint = done
key-scratch-close = The same; with an empty line, go back
key-accept = Accept the row, or all of the cause; again, take that back
    .hint = accept
key-reject = Reject the row or the cause; again, take that back
    .hint = reject
key-reread = Read its bytes in another encoding
    .hint = other encoding
key-retype = Retype the row's proposal
    .hint = retype
key-accept-sure = Accept all that are sure, lose nothing and are not rejected
    .hint = all sure
key-alternative = Accept the row's next alternative
    .hint = alternative
key-filter = Filter by any text that is shown
    .hint = filter
key-accept-cause = From a row: accept all of its cause, doubtful ones too
key-next-cause = Next cause
key-previous-cause = Previous cause
key-next-place = Show the row's next place in the panes
key-go-there = Go there; on a folded line, show its rows
    .hint = go there
key-change-option = Change the option; an encoding can also be typed
    .hint = change
key-change-option-back = Change it back
key-next-option = Next of path, encoding, BOM, line ends, NFC and records
    .hint = options
key-previous-option = Previous option
key-for-excel = The preset for Excel: UTF-8 with a BOM
    .hint = for Excel
key-go-to-obstacle = Go to the first thing that cannot be converted
    .hint = go there
key-replace-obstacles = Replace all that cannot be converted by U+FFFD or ?
    .hint = replace them
key-write = Write
    .hint = write
key-copy-this = Copy in that spelling
    .hint = copy
key-left = Back a byte in the hex pane, a character in the other
key-right = On a byte in the hex pane, a character in the other
key-down = Down
key-up = Up
key-page-down = Page down
key-page-up = Page up
key-half-page-down = Half a page down
key-half-page-up = Half a page up
key-row-start = To the start of the row
key-row-end = To the end of the row
key-start = To the start
key-end = To the end
key-jump-back = Back to where the last jump began
key-switch-pane = Switch the focused pane
key-reading-view = Reading view: the text as flowing lines
key-rows-at-lines = Start a row at each line, or not
key-select = Start or drop a selection
key-open-file = Open the file; Esc returns
    .hint = open
key-mark-file = Mark the file, or unmark it
    .hint = mark
key-mark-all = Mark all that need work, or unmark all
    .hint = all
key-fix-files = Repair the marked files, else this one, after a summary
    .hint = fix
key-fix-names = Repair the names of the marked files, else all garbled names, after a summary
    .hint = names
key-convert-files = Only convert them to UTF-8, after a summary
    .hint = convert
key-zip-bytes = Inspect the bytes of the archive itself
    .hint = its own bytes
key-next-difference = Next difference
    .hint = next difference
key-previous-difference = Previous difference
key-other-side = Move in the other input
    .hint = other side
key-open-alone = Open this input alone, to inspect or edit it
    .hint = open
key-next-lesson = Next page of the lessons
    .hint = next
key-previous-lesson = Previous page
    .hint = back
key-reload = Read the file again, or an edited .tbl table
    .hint = reload
key-save = Save, also to another path, encoding or line ends
    .hint = save
key-undo = Undo
    .hint = undo
key-redo = Redo
key-problems = List the problems by their causes
    .hint = problems
key-next-problem = Next problem of any kind
    .hint = next problem
key-previous-problem = Previous problem
key-strings = List the text inside binary data
    .hint = strings
key-copy = Copy as text, hex, an array or escapes, or save the selection
    .hint = copy
key-diagnose = Diagnose the selection, else the line
    .hint = diagnose
key-encoding = Pick an encoding by what it makes of the bytes at the cursor, or type a .tbl path
    .hint = encoding
key-search = Search
    .hint = search
key-next-match = Next match
key-previous-match = Previous match
key-overwrite = Overwrite: hex in the hex pane, text in the others
    .hint = overwrite
key-insert = Insert before the cursor
    .hint = insert
key-delete = Delete the selection, else the byte or character
    .hint = delete
key-command = Go to an offset or a line, or run a command
    .hint = go to
key-follow = Follow the end of a growing input, until the next key
key-set-mark = With a letter: set a mark
key-go-to-mark = With a letter: go to that mark
key-next-invalid = Next invalid sequence, without waiting for the list
key-previous-invalid = Previous invalid sequence
key-next-suspicious = Next suspicious character
key-previous-suspicious = Previous suspicious character
key-next-guess = Next of the ranked encodings
key-previous-guess = Previous of the ranked encodings
key-skip-byte = Read from one byte later, for UTF-16 at an odd offset
key-skip-back = Read from one byte earlier
key-longer-rows = One byte more in a row, or in a record
key-shorter-rows = One byte less
key-unescape = Open the escaped run under the cursor
key-scratch = Scratch line: type or paste text, hex or escapes
key-bit-pane = Hide or show the bit pane
key-back = Drop the selection, the search or the filter, or go back
    .hint = back
key-help = Help
    .hint = help
key-quit = Quit
    .hint = quit
key-caret-left = Move left by a character
key-caret-right = Move right by a character
key-caret-start = To the start of the line
key-caret-end = To the end of the line
key-delete-back = Delete backwards; when overwriting, take back what was typed
key-delete-forward = Delete forwards
key-delete-word = Delete a word
key-delete-to-start = Delete all before the caret
key-interrupt = Quit; unsaved edits are asked about
key-suspend = Suspend to the shell
key-stop-work = Call it off; other keys wait for it
    .hint = cancel
key-confirm = Take what is typed. Under a filter, keys act only on what it shows
    .hint = done
key-cancel = Close, and change nothing
    .hint = cancel
key-more-help = Page down, to every key
    .hint = all keys
key-legend = The legend of symbols and colours
    .hint = legend
key-close = Close
    .hint = close

## Help

title-legend = Legend
job-repair = Repair a file
job-four-keys = List the problems, accept the sure repairs, save
job-diagnose = Go to the next problem; see how it happened
job-read = Read it right
job-encoding = Try other encodings on the bytes at the cursor
job-text = Read it as flowing text; follow a growing log
job-strings = List the text inside binary data
job-find = Find your way
job-search = Search for text, hex or a regular expression; next match
job-command = Go to an offset or a line, or replace all
job-pane = Move between the hex and the text
job-edit = Edit and copy
job-type = Overwrite, insert, delete, undo
job-copy = Select; copy as text, hex, escapes or an array
job-scratch = Type or paste some text, and see its bytes
legend-decoded = Decoded pane
legend-decoded-symbols = ✗ invalid, ╌ rest of a character, ␊ control, ⌧ C1 control, ◌ combining, ⌀ invisible, ⇄ bidi, ␣ other space, ⎋ shift, ▯ private use or unassigned, # packed decimal
legend-gutter = Left gutter
legend-gutter-symbols = A * marks a row with an edit
legend-bar = Scroll bar
legend-bar-symbols = █ on screen, ▒ problems or matches; a click goes there
legend-list = Problems
legend-list-symbols = ✓ accepted, ◐ in part, ✗ rejected, * edited by hand, 40%? in doubt
colour-invalid = invalid
colour-mojibake = mojibake
colour-suspicious = suspicious
colour-control = control
colour-changed = changed
colour-match = match
colour-selection = selection
colour-cursor = cursor

## Lessons

title-lessons = In the lessons
lesson-utf8 = How 中 packs into UTF-8
lesson-surrogates = Surrogates
lesson-order = Byte order and the BOM
lesson-notepad = Why Notepad broke 联通
lesson-replacement = Where 锟斤拷 comes from
lesson-url = 春节 in a URL
lesson-repair = A repair, from the list to the disk
lesson-utf8-1 = Welcome. 中 is number 4E2D in Unicode, and UTF-8 writes it as E4 B8 AD. Below, its 16 bits are dealt into the x of the pattern. Look around with the arrows; { $key } goes on.
lesson-surrogates-1 = 😀 is U+1F600, too large for one 16-bit unit. UTF-16 subtracts 10000 and puts ten bits into each of two surrogates, D83D and DE00. That is why JavaScript gives its length as 2. { $key } goes on.
lesson-order-1 = With the high byte first, 59 4E is 奎, U+594E. Press { $key } to read the same two bytes with the low byte first.
lesson-order-2 = Now they are 乙, U+4E59. Both are sound text, and the bytes alone cannot say which was meant. { $key } shows the way out.
lesson-order-3 = A file may start with U+FEFF, the byte order mark. FFFE is no character, so FF FE can only mean that the low byte comes first: it is 乙. { $key } goes on.
lesson-notepad-1 = Saved in GBK, 联通 is C1 AA CD A8. By chance both pairs have UTF-8's pattern, 110xxxxx 10xxxxxx, and that was all that old Notepad looked at. { $key } opens them as it did.
lesson-notepad-2 = As UTF-8, C1 AA is a j in more bytes than it needs, which is forbidden, and CD A8 is a lone accent. The file was never broken, only the guess. { $key } goes on.
lesson-replacement-1 = A decoder writes U+FFFD for bytes that it rejects. Here are two of them, EF BF BD each. Press { $key } to read these six bytes as GBK.
lesson-replacement-2 = GBK takes them in pairs: EFBF, BDEF and BFBD, which are 锟斤拷. No tool can undo this, since the first step threw the real bytes away. { $key } goes on.
lesson-url-1 = A URL escapes bytes, not characters, and does not say in which encoding. Both of these are 春节: first in GBK, then in UTF-8. { $key } opens the bytes under the cursor, and Esc comes back.
lesson-repair-1 = The underlined names are mojibake: UTF-8 that was once read as windows-1252. Nothing was thrown away, so they can come back. Press { $key } to list the problems.
lesson-repair-2 = There is one cause, and under it one row for equal bytes. You can decide for a row or for the whole cause. Press { $key } to accept all that are sure.
lesson-repair-3 = Repaired, but only on the screen: nothing is written until you say so. Press { $key } to see what saving would change.
lesson-repair-4 = With a file, Enter would write it now and keep the original. { $key } closes this. That was the last lesson; for a file of your own, run: mojiscope FILE
lesson-name = <lesson>
lesson-rank = Lesson { $number } of { $count }

## Causes, and what stands in the way of an edit

relative-bad-word = give a word of { $fewest } to { $most } Latin or Cyrillic letters of one case, or kana
replace-too-many = over { $most } places are too many to change at once; select a part first
replace-no-groups = the groups of this expression depend on the text around a match, so they cannot be used
replace-other-length = that would put { $new } bytes for { $old } and shift all that follows; make them equally long
batch-repairs = { $count } repaired
batch-invalid = { $count } invalid → U+FFFD
batch-declaration = declaration updated
report-opaque = { $kind }, which is not rewritten
report-garbled = { $repairs } garbled
report-doubtful = { $doubtful } in doubt
report-suspicious = { $suspicious } suspicious
report-legacy = not UTF-8
report-unsure = encoding in doubt
report-lossy = lost characters
name-lossy = part of it cannot be restored
name-doubtful = doubtful
name-taken = that name is taken
name-fault = name: { $what }
cause-line-end = other line end
cause-lost = lost character
cause-inner-bom = BOM in mid-file
cause-control = control character
cause-encoding = written in { $encoding }
cause-invalid = invalid bytes
cause-cut-short = a character cut short
cause-declaration = false declaration
cause-length = false PHP length
cause-visual-hebrew = Hebrew in visual order
cause-zawgyi = Burmese for the Zawgyi font
cause-look-alike = look-alike letter
declined-lacking = { $encoding } has no { $character }
declined-lost = nothing can bring this back; it can only be retyped
declined-edited = this place was edited by hand; undo that first
declined-shifts = that would upset { $encoding }'s shifts; save as UTF-8 first, or type hex
declined-not-that = these bytes are not valid { $encoding }
at-line = line { $line }: { $why }
records-no-number = record { $number } has no packed decimal at byte { $byte }; correct it, or set another record length
story-encoding = These bytes are sound { $written }, in an input that is read as { $shown }. That happens when files are joined, or two programs write to one file.
story-length = PHP stores each string with its length in bytes. This one counts the bytes of another encoding, so unserialize() fails.
story-cut-short = Either a limit in bytes, such as a column's width, cut a character in two, or these bytes are in another encoding.
story-declaration = The file declares { $label }, but it is in { $actual }, so a program that trusts the label garbles it. That happens when a file is converted and its label is forgotten.
save-is-archive = that is the archive which this file came from; choose another path
save-input-changed = the file was rewritten under these edits, so they would land in other text; reload it, and make them again
save-input-shrunk = the input has shrunk since it was read
save-mixed = its lines are in different encodings; accept those in the list of problems first
cause-held-back = held back: { $reason }
declined-held-back = a row that would break the file is only accepted by itself
declined-length = this row also corrects the length of a PHP string, so it can only be retyped, with its length

## The list of problems

list-filtered = { $shown } with { $text }
list-capped = more follow once these are saved
list-none-match = no problem matches the filter
list-none = no problems found
list-lost = lost
list-folded = … { $rows } more rows; { $key-go-there } shows them
list-column = column { $column }
count-places = { $places } { $places ->
        [one] place
       *[other] places
    }
list-line = line { $line }
list-or-drop = or drop it
list-or-in = or { $text } ({ $encoding })
list-or = or { $text }
list-nothing = nothing
list-reread-title = Read in another encoding · { $bytes }
list-no-encoding = no such encoding
title-problems = Problems
list-binary = binary data has no problems to list; { $key-strings } lists its text
list-skipped = problems are listed only from the first byte; { $key-skip-back } goes back
list-nothing-selected = there is no problem here
list-unfold-first = { $key-go-there } shows these rows; the heading above decides for them all
list-retype-row = only a row can be retyped; go down to one
list-in-part = changed { $count }, but not all: { $why }
list-became-utf8 = accepted { $count } { $count ->
        [one] edit
       *[other] edits
    }, which make it UTF-8; { $left } left; { $key-save } saves
list-none-sure = nothing sure to accept; { $left } left for you to judge
list-accepted-some = accepted { $count } { $count ->
        [one] edit
       *[other] edits
    }; { $left } left for you to judge; { $key-save } saves
list-accepted-all = accepted { $count } { $count ->
        [one] edit
       *[other] edits
    }; { $key-save } saves
waiting-work = working
waiting-problems = looking for problems
prompt-retype = write instead:

## Lists and prompts

title-search = Search
prompt-search = search ({ $syntax }):
mark-set = marked; { $key-go-to-mark } and { $letter } come back here
mark-unset = there is no mark { $letter }; { $key-set-mark } sets one
mark-ask-set = set a mark: press a letter
mark-ask-go = go to a mark: press its letter
count-invalid = { $count } invalid
search-found-as = found as { $encodings }
wrapped-to-start = wrapped to the start
wrapped-to-end = wrapped to the end
seek-no-invalid = no invalid sequences
seek-no-suspicious = no suspicious characters
search-not-found = not found: { $query } (as { $syntax })
waiting-invalid = looking for invalid bytes
waiting-suspicious = looking for suspicious characters
waiting-search = searching
title-command = The : prompt
command-not-here = open the input alone first; { $key-open-alone } does
columns-no-suggestion = no record length stands out; give one, as in :columns 80
columns-too-many = a record has { $most } bytes at most
columns-set = records of { $length } bytes; { $key-longer-rows } and { $key-shorter-rows } change that, and :columns 0 ends it
place-no-line = there is no line { $line }; { $key-end } goes to the last
waiting-lines = counting lines
title-typing = Overwriting and inserting
edit-no-room = that does not fit: { $room } left
edit-not-hex = { $typed } is no hex digit; { $key-type-in-other-pane } goes to the text, { $key-stop-typing } ends
edit-no-delete = overwriting deletes nothing; { $key-stop-typing }, then { $key-delete } does
edit-insert = INSERT
edit-overwrite = OVERWRITE
edit-room = { $room } left
title-relative = Relative search
relative-none = no bytes differ as the letters of { $word } do; try another word, or a part of it
title-unsaved = With unsaved edits
unsaved-quit = unsaved edits: quit without saving?
unsaved-back = unsaved edits: go back without saving?
unsaved-reload = unsaved edits: reload without saving?
replace-usage = write s/OLD/NEW/, and after it r for a regular expression, x for hex or i for either case
replace-overtaken = the encoding was detected anew meanwhile, so nothing was replaced; try again
replace-none = not found: { $old }
replace-done = replaced { $count } { $count ->
        [one] place
       *[other] places
    }; { $key-undo } undoes it, { $key-save } saves
waiting-replace = replacing
title-encodings = Encodings
picker-title = Encodings · the bytes at the cursor
picker-none = no such encoding; a path ending in .tbl loads a table
no-problems-left = no problems are left
cancelled = cancelled
title-diagnosis = Diagnosis
diagnosis-binary = this is binary data: { $key-strings } lists its text; { $key-select } selects bytes to diagnose
diagnosis-sound = this looks right as it is: no problems found
diagnosis-nothing-here = nothing to correct here; { $key-problems } lists the problems of the rest
diagnosis-switched = only the encoding was wrong: this is { $better }, not { $wrong }; switched
waiting-diagnosis = diagnosing
diagnosis-accepted = accepted: { $key-undo } undoes it, { $key-save } saves
diagnosis-seen = seen
diagnosis-lossy = lossy
diagnosis-story = How it happened
diagnosis-replay = To replay:
diagnosis-doubt = This is in doubt, so fix and { $key-accept-sure } leave it alone.
story-written = → written as { $encoding }
story-read = → read as { $encoding }
story-lost = → lost
story-text = the text
title-strings = Strings
strings-none-selected = there is no string to go to
strings-more = mojiscope strings lists the rest
looking = looking…
strings-none = no text found; { $key-encoding } loads a .tbl table, and :relative WORD finds one
strings-none-match = no string matches the filter
waiting-strings = looking for text
prompt-filter = filter:
title-scratch = Scratch line
prompt-scratch = scratch ({ $syntax }):
save-kept = as it is
save-encoding = encoding
save-bom-add = add
save-bom-remove = remove
save-line-ends = line ends
save-line-ends-kept = as they are
save-compose = compose
save-records = records
save-lines = one line for each { $length } bytes
title-save = Save
save-no-path = type the path to write to
save-not-text = only text that is read from its start can be converted
save-is-input = that is the input itself; choose a new name
save-no-bom = { $encoding } has no BOM
save-exists = { $name } exists already; { $key-write } again replaces it
save-same = nothing to save: { $name } has these bytes already
save-done-backup = saved { $name }; the original is kept as { $backup }
save-done = saved { $name }
save-done-table = saved { $name }; edit it, and { $key-reload } reads it again
save-no-obstacle = nothing stands in the way
save-writes = writes
save-undone = the last save is undone
save-no-edits = no edits
save-bytes = { $removed } out, { $added } in
save-corrected = { $corrected } { $corrected ->
        [one] problem
       *[other] problems
    } corrected
save-typed = { $typed } { $typed ->
        [one] place
       *[other] places
    } edited
save-changes = changes
save-in-the-way = in the way
count-invalid-sequences = { $invalid } invalid { $invalid ->
        [one] sequence
       *[other] sequences
    }
save-lacking = { $lacking } { $lacking ->
        [one] character
       *[other] characters
    } that { $encoding } lacks
save-replaces = replaces
save-creates = creates
save-checking = checking…
save-for-excel = for Excel
save-backup = backup
save-keeps-original = the original stays, as a .bak beside it
save-changed = the file has changed on disk; choose another path, or { $key-cancel } and { $key-reload }
save-replaced = replaced { $count } { $count ->
        [one] place
       *[other] places
    }; nothing is written yet
save-unsure = cannot save: the guess at its encoding is only { $chance } sure; choose it with { $key-encoding } first
save-refused = cannot save { $name }: { $why }
waiting-save = saving
prompt-save = save to:
prompt-encoding = encoding:
title-copy = Copy as
copy-code-points = code points
copy-array = { $language } array
copy-no-invalid = this form cannot hold invalid bytes
copy-nothing = there is nothing to copy
copy-to-file = write the bytes to a file
copy-too-much = over 256 KiB is too much to copy; save writes it to a file
copy-save = save
copy-alike = also { $names }

## Folders and zip files

title-batch = Before files are changed
batch-to-repair = { $count } { $count ->
        [one] file
       *[other] files
    } to repair
batch-repaired = { $count } { $count ->
        [one] file
       *[other] files
    } repaired
batch-to-convert = { $count } { $count ->
        [one] file
       *[other] files
    } to convert
batch-converted = { $count } { $count ->
        [one] file
       *[other] files
    } converted
batch-to-rename = { $count } { $count ->
        [one] name
       *[other] names
    } to repair
batch-renamed = { $count } { $count ->
        [one] name
       *[other] names
    } repaired
batch-unchanged = { $same } unchanged
batch-refused = { $refused } refused
batch-called-off = the rest was called off
batch-not-yet = Nothing is written yet
batch-written = Written · mojiscope undo FOLDER takes it back
batch-same = stays as it is
batch-why = refused: { $why }
waiting-check = checking
waiting-write = writing
title-files = A folder or an archive
files-none-selected = there is no file here
files-archive-read-only = this archive is inside another, so it is read-only; save it to a path of its own first
batch-archive-to-change = { $count } { $count ->
        [one] change
       *[other] changes
    } to write
batch-archive-changed = { $count } { $count ->
        [one] change
       *[other] changes
    } written
batch-archive-written = Written · the original is kept as NAME.bak
batch-archive-signed = it is signed, and a change would void that
batch-name-marked = its name is marked as UTF-8
name-unzipped = unzip has mangled it; repair the zip file
save-not-unpacked = it is not all unpacked; wait, or open it with a larger --pipe-limit
status-unpacked = unpacked ({ $kind })
packed-none = these are the file's own bytes already
key-packed-bytes = Inspect the packed bytes of a gzip file, a workbook, a table or a song
    .hint = packed bytes
files-names-wait = the names are still being examined
files-no-garbled-names = no name here is garbled
files-needy = { $needy } with problems
files-marked = { $marked } marked
files-waiting = { $waiting } to examine…
files-skipped = { $skipped } skipped
files-count = { $count } { $count ->
        [one] file
       *[other] files
    }
files-not-all = not all files are listed: { $why }
files-all-sound = no file here needs repairing or converting
files-members = Members
files-title = Files
files-none = no files
waiting-unpack = unpacking
waiting-files = examining the files
files-size = Size
files-encoding = Encoding
files-name = Name
files-not-unpacked = not unpacked

## The panes, the status line and errors

join-list = { $first }, { $next }
join-clauses = { $first }; { $next }
copied = copied { $size } through the terminal
why-chosen = chosen
why-mixed = mixed
why-declared = declared
why-binary = binary
why-default = default
why-guess = guess { $chance }
reload-no-file = { $name } is no file to reload
search-none = nothing to look for yet; { $key-search } searches
search-found = { $total } found
syntax-text = text
syntax-hex = hex
syntax-escapes = escapes
syntax-any = any encoding
syntax-regex = regex
place-unknown = "{ $text }" is no place or command; try 0x1f0, 496, 0x1f0+16, -16, 50% or L120
place-past-end = { $text } is past the end; the last byte is { $last }
title-moving = Moving and viewing
pane-text = Text
pane-hex = Hex
title-pair = Two inputs
pair-failed = cannot compare them: { $why }
pair-not-kept = the rest are counted, but not kept
pair-no-further = no further difference
pair-no-earlier = no earlier difference
pair-pipe = waiting for the end of the pipe…
pair-difference = Difference { $rank } · { $what }
pair-at-cursors = At the cursors
waiting-comparison = comparing
pair-bom = byte order mark
pair-shift = shift sequence
pair-nothing = nothing
pair-in-all = … { $size } in all
count-bytes = { $count } { $count ->
        [one] byte
       *[other] bytes
    }
count-rank = { $number } of { $count }
error-odd-digits = "{ $text }" has an odd number of hex digits; each byte needs two, as in E4 B8 AD
error-not-hex = '{ $text }' is not a hex digit; write bytes as e4b8ad or E4 B8 AD
error-not-number = "{ $text }" is not a number; write 496, 0x1f0 or 4K
error-encoding = { $detail }
error-table = { $detail }
bits-at-end = the end of the input: typing appends
bits-empty = no bytes here; { $key-insert } inserts some, and { $key-scratch } opens a scratch line
pane-values = Values
pane-bits = Bits
bits-offers = { $key-diagnose } offers the edit
bits-mojibake = this looks garbled; { $key-diagnose } shows how it happened
bits-style-in = { $inner } in { $outer }
bits-stands-for = stands for
bits-escaped = { $preview } ({ $styles }, { $encoding }) · { $key-unescape } opens it
reload-table = { $name } is read again
follow-unsaved = an edited input does not grow; { $key-save } saves it, and { $key-reload } drops the edits
delete-nothing = there is nothing to delete
undo-nothing = nothing to undo
redo-nothing = nothing to redo
guess-rank = guess { $rank }: { $guess }, { $about }
skip-done = reading from byte { $skipped }
count-cancelled = counting cancelled; { $key-next-invalid } resumes it
unescaped-name = { $style } unescaped
title-panes = In the panes
cannot-read = cannot read { $name }: { $why }
following = following the end; any key stops
changed-on-disk = changed on disk:
status-problems = { $listed } { $listed ->
        [one] problem
       *[other] problems
    } of { $causes } { $causes ->
        [one] cause
       *[other] causes
    }
status-left = { $left } of { $listed } problems left
status-none-left = no problems left
status-none = no problems
status-stopped = { $counted } in { $progress }%
status-arriving = { $size }, arriving…
status-capped = first { $size } only (--pipe-limit)
status-failed = { $size }, then { $error }
status-skipped = from byte { $offset }
status-provisional = provisional
status-records = records of { $length }
status-records-suggested = :columns { $length }?
status-selected = { $size } selected
status-line = line { $line }
title-prompt = In a prompt
line-too-long = over 1 MiB is too much for one line; open it as a file
title-list = In a list
title-anywhere = Anywhere
title-waiting = While work is under way
title-filter = In a filter, or a retyped proposal
title-help = Help
status-edited = edited
