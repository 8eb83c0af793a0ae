#!/bin/sh
# Every build of k-means finds the same clusters, however the table was saved.
# shellcheck source=testsuite/examples/common.inc
. "$SRCDIR/testsuite/examples/common.inc"
"$SRCDIR/examples/link-samples" data || exit 77
[ -e data/letters.csv ] || unsupported "install the packages in examples/opencv-packages.txt"

printf '0,1.5\n2,1.5\n10,-20\n12,-22\n' >plain.csv
printf '\357\273\277Survey\r\n\r\n"name";x;y\r\n"a;b";0;1,5\r\nc;2;1,5;\r\n;;\r\nd;10;-20\r\ne;12;-22' >spreadsheet.csv
printf '# x y\r 0   1.5\r2 1.5\r1e1 -20\r+12 -22.0\r' >columns.txt
printf 'x\ty\n0\t"1.5"\n2\t1.5\n10\t-20\n12\t-22\n' >tabs.tsv
printf 'name,x,y\n"a ""b""\nc",0,1.5\n# "note\n#2,2,1.5\nd,10,-20\ne,12,-22\n' >quoted.csv
two_clusters=$(printf '4 points of 2 dimensions, 2 iterations\n2: 1 1.5\n2: 11 -21')

for variant in $(variants threads); do
    run kmeans "$variant" -k 26 -i 20 data/letters.csv >"$variant.txt"
    cmp plain.txt "$variant.txt"
    expect_output "$two_clusters" run kmeans "$variant" -k 2 spreadsheet.csv
done
[ "$(awk -F: 'NR > 1 { sum += $1 } END { print sum }' plain.txt)" = 20000 ] || fail "points were lost"
for file in plain.csv columns.txt tabs.tsv quoted.csv; do expect_output "$two_clusters" bin/kmeans-threads -k 2 $file; done

# refuses_table MESSAGE TEXT
refuses_table() {
    printf '%b' "$2" >bad.csv
    refuses "$1" bin/kmeans-threads -k 2 bad.csv
}
refuses_table 'bad.csv has no row of numbers' ''
refuses_table 'too few rows for 2 clusters' '1,2\n'
refuses_table "bad.csv:2: column 2 has 'NaN'" '1,2\n3,NaN\n'
refuses_table "bad.csv:2: column 2 has ''" '1,2\n3\n'
refuses_table "bad.csv:1: column 2 has '', but line 2 has a number" '1,,2\n3,4,5\n'
refuses_table "bad.csv:2: column 1 has '#DIV/0!'" '1,2\n#DIV/0!,4\n5,6\n'
refuses_table "bad.csv:2: column 1 has '#DIV/0!'" 'x,y\n#DIV/0!,#N/A\n3,4\n5,6\n'
refuses_table "bad.csv:1: column 2 has '#VALUE!'" 'a,#VALUE!\nb,1\nc,2\n'
refuses_table "bad.csv:1: column 1 has '#REF!'" '#REF!\n1\n2\n'
refuses_table "bad.csv:2: column 3 has '5', but line 1 has no number" '1,2\n3,4,5\n6,7\n'
refuses_table "bad.csv:3: column 1 has '7', but line 1 has no number" 'a,1\nb,2\n7,3\n'
refuses_table "bad.csv:4: column 2 has 'x'" '"two\n# lines",1\nb,2\nc,x\n'
refuses_table 'bad.csv:2: column 2 has a stray "' '1,2\n3,4"\n'
refuses_table 'bad.csv:2: column 1 lacks its closing "' '1,2\n"3,4\n5,6\n'
refuses_table "bad.csv:1: column 1 has '1,234', which has two readings" '"1,234",2\n3,4\n'
refuses_table 'both points and commas' '1,5;2.007\n3,5;4.007\n'
refuses_table "bad.csv:3: column 1 has 'Total', so the row seems" 'a,1\nb,2\nTotal,3\n'
refuses_table 'beyond the limit' '1e30,2\n3,4\n'
bin/kmeans-threads --help | grep -q '^Usage:'
