// The reference is the real bash, with GNU's tools.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { quote } from "../../sandbox/shell/syntax";
import { SEED } from "../support/seeds";
import { testShell } from "../support/shell";

const FILES = {
  "a.py": "one\ntwo\nthree\n",
  "b.py": "Two words\n10 x\n9 y\n9 y\nno end",
  "my file.txt": "é日本\n",
  ".env": "A=1\nB='x y'\n",
  "logs/app.log": "info ok\nerror disk\ninfo fine\nwarn a+b\nerror net\n",
  "args.sh": 'echo "$0 $# [$1] [$SEEN] [$UNSEEN]"\nfor a in "$@"; do echo "<$a>"; done\nexit 3\n',
};

const LINES = String.raw`
echo a   b "c  d" 'e  $f' g\ h "" \"i\" "j\"k\\l\m" $'x\ty' a#b # comment
x="a  b"; echo $x "$x" @{x}c "@{#x}" '$x' \$x; printf '<%s>' $x "$x" $none "$none" a$x"b"
echo @{u:-d e} "@{u:-d  e}" @{u-x} @{u:+no}; u=; echo "[@{u-x}] [@{u:-x}] [@{u+set}]" @{v:=new} $v
f=dir/name.tar.gz; echo @{f%.*} @{f%%.*} @{f#*/} @{f##*.} @{f/a/A} @{f//a/A} @{f:4} @{f:4:4} @{f: -2} @{f^^}
false; echo $?; true; echo $?; ! true; echo $?; (exit 7); echo $?
echo "$(echo a; echo b)" $(echo a; echo b) "$(echo "$(echo in)")"; x=$(exit 4); echo $?
i=5; echo $((i+1)) $(($i*2)) $((7/2)) $((-7%3)) $((2**10)) $((i>3?1:0)) $((i++)) $i $((i+=2,i)) $((010+0x10)) $((!i))
echo $((2**63)) $(( $(echo 3) * (1+@{n:-2}) )); e=1+2; echo $((e*2)); ((0)); echo $?
echo {1..5} {5..1..2} {01..03} {a..c} x{a,b}y {a,{b,c}d} {a,} "{1..2}" {} {x} {a,"b c"}; n=2; echo {1..$n} {a,$n}
echo *.py "*.py" \*.py ?.py [ab].py [!a].py */*.log *.none .e* my*; p='*.py'; echo $p "$p"; echo */
A=1 B=2 sh -c 'echo $A$B'; echo "[$A]"; export C=3; D=4; sh -c 'echo "$C[$D]"'; A=1 B=$A env | grep '^B='
export X="a b" Y=$(echo c d); echo "$X|$Y"; unset X; echo "[$X]"; Y+=e; echo $Y
echo a > o; echo b >> o; cat < o; cat none 2> e; wc -l < e; cat none > o 2>&1; wc -l < o; cat none 2>&1 >/dev/null | wc -l
echo a &> o; echo b >&2; cat o; > o; wc -c o; echo x > none/o; echo $?; cat < none; echo $?
x=1; cat <<E␤a $x \$x $(echo b) "q"␤E␤cat <<'E'␤$x \$␤E␤cat <<-E␤	tab␤	E␤cat <<< "h $x"
true && echo a || echo b; false && echo c || echo d; false || false && echo e; false | true; echo $?
if false; then echo a; elif [ 1 -lt 2 ]; then echo b; else echo c; fi; if false; then :; fi; echo $?
for i in 1 2 3 4; do [ $i = 2 ] && continue; [ $i = 4 ] && break; echo $i; done; for ((i=0;i<2;i++)); do echo $i; done
for a in 1 2; do for b in x y; do echo $a$b; continue 2; done; done; i=0; until [ $i -ge 2 ]; do i=$((i+1)); done; echo $i
while read a b; do echo "$b-$a"; done < b.py; cat a.py | while read -r l; do echo "[$l]"; done; { read x; cat; } < a.py
IFS=, read a b c <<< "1,,3,4"; echo "$a|$b|$c"; read a <<< '  x\ y  '; echo "[$a]"; IFS= read -r a <<< ' x\y '; echo "[$a]"
IFS=,; x=a,,b; printf '<%s>' $x
for x in a.py q 7; do case $x in *.py|*.js) echo code;; [0-9]) echo digit;; *) echo other;; esac; done
f() { local x=in; echo "$1 $# $x"; return 2; }; x=out; f a b; echo $? $x; (x=sub; cd logs); echo $x; ls a.py
[[ a.py == *.py && ! -d a.py ]] && echo 1; [[ a.py == "*.py" ]] || echo 2; [[ ab12 =~ ^[a-z]+[0-9]{2}$ ]] && echo 3; [[ 10 -gt 9 ]] && echo 4
[ -f a.py -a -d logs ]; echo $?; [ ! -e x ]; echo $?; [ -z "" ]; echo $?; [ a ]; echo $?; [ ]; echo $?; [ a -eq 1 ]; echo $?
export SEEN=1; UNSEEN=2; bash args.sh "a b" c; echo $?; bash -c 'echo $0 $1' x y; echo 'echo piped' | sh
source .env; echo "$A $B"; set -a; . ./.env; sh -c 'echo $B'
set -e; false || echo a; if false; then :; fi; ! true; false && true; echo b; false; echo c
set -o pipefail; false | true; echo $?; set -- a "b c"; shift; echo $# "$1"; eval 'echo $((1+1))'
sleep 0.05 && echo late & echo early; wait; (exit 3) & wait $!; echo $?
sleep 5 & kill $!; wait $!; echo $?; timeout 0.01 sleep 5; echo $?; timeout 5 true; echo $?
echo -n a; echo -e 'b\tc\n'; echo -x; echo 'a\n'; printf '%s=%d\n' a 1 b 2; printf '%5s|%-5s|%03d|%.2f|%x|%%\n' a b 7 3.14159 255
seq 3; seq 2 2 7; seq -w 9 10; seq -s, 3 -1 1; seq 1 0; seq 0 0.5 1; seq -2 -1
head -n 2 a.py; head -1 a.py b.py; tail -2 b.py; echo; tail -n +2 a.py; head -c 3 a.py; tail -c 3 a.py; head -n -1 a.py
wc a.py; wc -l a.py b.py; cat a.py | wc; wc -w < b.py; wc -m "my file.txt"; cat -n a.py; cat a.py none b.py
sort b.py; sort -rn b.py; sort -u b.py; sort -k2 b.py; sort b.py | uniq -c | sort -nr; uniq -d b.py
cut -d' ' -f2 logs/app.log; cut -c1-2,4 a.py; tr a-z A-Z < a.py; tr -d '\n' < a.py; echo x | tee o p; cat o p
grep error logs/app.log; grep -vc info logs/app.log; grep -in TWO *.py; grep -l o *.py; grep none a.py; echo $?; grep a none; echo $?
grep 'a+b' logs/app.log; grep -E 'disk|net' logs/app.log; grep 'ok\|fine' logs/app.log; grep -o '[[:digit:]]\+' b.py; grep -w o a.py; grep -r disk logs
echo 'ab a-a,ab aab' | grep -ow 'a\|ab'; echo 'aa ab' | grep -o '\(.\)\1'; echo 'a1 a2' | grep -oP 'a(?!1).'; echo é1 | grep -o '.1'
v=a.b.c.b; echo ${"$"}{v#*.} ${"$"}{v##*.} ${"$"}{v%.*} ${"$"}{v%%.*} ${"$"}{v#*.*.} ${"$"}{v%.*.*} "[${"$"}{v##*}]" ${"$"}{v#*} ${"$"}{v//*/x} ${"$"}{v//[!.]/-} ${"$"}{v/%b/x} ${"$"}{v#[z-a]}
grep -A1 error logs/app.log; grep -nB1 -m1 error logs/app.log; grep -C1 -e ok -e net logs/app.log; grep -q one a.py && grep -Fx two a.py
ls; ls -a logs; ls logs a.py; ls none; echo $?; ls -R; cd logs; ls ..; cd none; echo $?
mkdir d; mkdir d; echo $?; mkdir -p d/e/f; touch d/t; cp a.py d; cp -r d c; mv d/t d/u; mv d m; rm m; echo $?; rm -r m/e; rm -f none; ls -R c m
yes | head -2; while true; do echo y; done | head -1; seq 3 | xargs echo n; seq 2 | xargs -I{} echo "<{}>"; seq 3 | xargs -n2
basename logs/app.log .log; dirname logs/app.log; nosuch; echo $?; echo a \␤ b; echo "x\␤y"
a=(x "y z" $(echo 1 2) *.py); printf '<%s>' "@{a[@]}" @{a[@]} "@{a[*]}" $a "@{a[1]}" @{a[-1]} @{#a[@]} @{#a[1]} "@{a[9]}" "p@{a[@]}q"
a=(); printf '<%s>' x "@{a[@]}" "@{a[*]}" "@{a[@]:-d}" @{a[@]+"@{a[@]}"}; set -u; echo @{#a[@]} "@{a[@]}"; a+=(b); a+=("c d"); echo @{a[1]}
a=(p q r); a[5]=s; a[1]+=x; unset 'a[0]'; a+=(t [9]=u v); echo @{!a[@]} / @{a[@]} / @{a[@]:2:2} / @{a[@]: -2}; unset 'a[-1]'; a+=(w); echo @{!a[*]}
a=(one.py two.py); i=0; echo @{a[i+1]} @{a[$i]} @{a[@]%.py} @{a[@]/#/-} "@{a[@]^}"; IFS=,; echo "@{a[*]}"; a=z; echo @{a[@]}; unset a; echo @{#a[@]}
n=(1 2 3); ((n[0]+=5, n[n[1]]++)); i=1; echo $((n[0]*n[i])) $((@{n[2]}+n[$i])) @{n[@]}; (n[0]=0); echo $n; export n; sh -c 'echo "[$n]"'
declare -A m=([a]=1 ["b c"]=2); k="b c"; m[z]=3; ((m[a]++)); echo @{m[a]} @{m[$k]} @{#m[@]} @{m[no]:-d}; unset 'm[z]'; printf '%s\n' "@{!m[@]}" | sort; [[ -v m[a] ]]
a=(1 2); f() { local a=("@{a[@]}" 3) b; declare -a c=(x); declare -g d=4; echo @{a[@]}; }; f; echo @{a[@]} "[$c]" $d; readonly r=(5 6); echo @{r[1]}; (r=1); echo $?
IFS=: read -ra p <<< "mq:5672::x:"; printf '<%s>' "@{p[@]}"; read -a q <<< " a  b "; echo @{#q[@]}; mapfile -t l < a.py; echo @{l[2]}; h=a:1; s=(@{h//:/ }); echo @{s[1]}
set -- a "b c" d; printf '<%s>' "@{@:2}" "@{@:1:1}" "@{@: -1}" "@{@/a/x}" $* "$*" @{#@} "@{!#}"; v=w; w=5; echo @{!v}
[[ mq:56 =~ ^([a-z]+):([0-9]+)(x)?$ ]]; echo @{#BASH_REMATCH[@]} @{BASH_REMATCH[2]}; false | (exit 3) | true; echo @{PIPESTATUS[@]}; false; echo @{PIPESTATUS[@]}
echo 'echo @{BASH_SOURCE[0]}' > s; bash s; . ./s; ln -s logs l; ln -sfn a.py l; readlink l; cat l; [ -L l ] && basename $(realpath l); ln -s b.py l; echo $?
trap 'echo bye $?' EXIT; (echo in); x=$(trap 'echo sub' 0; echo a); echo $x; trap; f() { exit 3; }; f
trap 'echo no' EXIT; trap - EXIT; (trap 'exit 5' EXIT; true); echo $?; (trap false EXIT); echo $?; (trap 'echo no' EXIT; exec echo yes)
trap 'echo err $?' ERR; false; false || true; f() { false; echo f; }; f; set -Eeuo pipefail; trap 'echo last' EXIT; f
trap 'echo got' TERM USR1; kill $$; echo a; kill -USR1 $$; trap '' TERM; kill $$; echo b; trap -p TERM USR1
(trap 'echo term' TERM; sh -c ': > up; until [ -e go ]; do sleep 0.01; done; echo ended'; echo $?) & until [ -e up ]; do sleep 0.01; done; kill $!; : > go; wait $!; echo $?
(trap 'echo stop; kill $p' TERM; sleep 50 & p=$!; : > up; wait $p; echo $?) & until [ -e up ]; do sleep 0.01; done; kill $!; wait $!; echo $?
(trap 'echo clean' EXIT; while :; do : > up; sleep 0.01; done) & until [ -e up ]; do sleep 0.01; done; kill $!; wait $!; echo $?
timeout 1 bash -c 'trap "t=1" TERM; sleep 50; echo $? $t'; echo $?; sleep 50 & p=$!; (sleep 0.2; exit 4) & wait -n; echo $?; kill $p
`
  .trim()
  .split("\n")
  .map((line) => line.replaceAll("@{", "${").replaceAll("␤", "\n"));

function realBash(line: string) {
  const cwd = mkdtempSync(join(tmpdir(), "warren-bash-"));
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const env = { PATH: process.env.PATH, LC_ALL: "C.UTF-8" };
  const { stdout, status } = spawnSync("bash", ["--norc", "-c", line], { cwd, env, encoding: "utf8" });
  rmSync(cwd, { recursive: true });
  return { stdout, status };
}

describe.runIf(process.platform === "linux")("prints what bash prints", () => {
  test.each(LINES)("%s", async (line) => {
    expect(await testShell(FILES).run(line)).toMatchObject(realBash(line));
  });

  test("for any mixture of quotes, escapes and variables", async () => {
    const of = (...choices: string[]) => fc.constantFrom(...choices);
    const run = (piece: fc.Arbitrary<string>) => fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
    const variable = of("${s}", "${e}", "${g}", "${none}", "${e:-p q}", '${none:-"p q"}', "$(echo ' r  t ')");
    const piece = fc.oneof(
      of("a", "é", "*", ".py", "?", "\\ ", "\\*", "\\'", '\\"', "\\\\", "\\$", "=", "{x,y}", " "),
      variable,
      run(of("a", " ", "*", '"', "\\", "$s")).map((text) => `'${text}'`),
      run(fc.oneof(of("a", " ", "*", "'", '\\"', "\\\\", "\\a", "\\$"), variable)).map((text) => `"${text}"`),
    );
    const lines = fc.sample(run(piece), { seed: SEED, numRuns: 600 }).map((words) => `printf '<%s>' ${words}; echo`);
    const script = ["s=' a  b '; e=; g='*.py'", ...lines].join("\n");
    const labelled = (stdout: string) => stdout.split("\n").map((output, index) => `${lines[index]} → ${output}`);
    expect(labelled((await testShell(FILES).run(script)).stdout)).toEqual(labelled(realBash(script).stdout));
  });
});

test("any quoted text arrives as one argument", async () => {
  const { run } = testShell(FILES);
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(..."'\"\\$`*~ \n#{},!=é".split("")), fc.string({ maxLength: 1 })),
  });
  await fc.assert(
    fc.asyncProperty(text, async (word) => {
      expect((await run(`printf '<%s>' ${quote(word)}`)).stdout).toBe(`<${word}>`);
    }),
    { seed: SEED, numRuns: 200 },
  );
});
