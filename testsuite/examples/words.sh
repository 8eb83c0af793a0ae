#!/bin/sh
# Every build of the word count agrees with the standard tools, however the text was saved.
# shellcheck source=testsuite/examples/common.inc
. "$SRCDIR/testsuite/examples/common.inc"
"$SRCDIR/examples/link-samples" data || exit 77
export LC_ALL=C

gzip -dc data/text.gz | head -c 3000000 | tr -d '\200-\377' >long.txt
tr -cs 'A-Za-z0-9' '\n' <long.txt | tr '[:upper:]' '[:lower:]' | grep . | sort | uniq -c | sort -s -k1,1nr |
    sed 's/^ *//' >expected
printf '\357\273\277The cat\342\200\224the \342\200\234CAT\342\200\235\r\n\r\ncaf\303\251 the' >saved.txt
: >empty.txt

for variant in $(variants threads); do
    run words "$variant" -n 1000000 long.txt >printed
    tail -n +2 printed | cmp - expected
    expect_output "$(printf '12 words, 3 different\n6 the\n4 cat\n2 caf\303\251')" run words "$variant" saved.txt empty.txt saved.txt
done
expect_output '0 words, 0 different' bin/words-threads <empty.txt
expect_output "$(printf '6 words, 3 different\n3 the')" bin/words-threads -n 1 - <saved.txt

printf '\377\376a\000' >wide.txt
refuses 'wide.txt is UTF-16' bin/words-threads wide.txt
refuses 'cannot open missing.txt' bin/words-threads missing.txt
refuses 'Is a directory' bin/words-threads data
bin/words-threads --help | grep -q '^Usage:'
