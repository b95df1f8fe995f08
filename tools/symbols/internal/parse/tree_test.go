//go:build cgo

package parse

import (
	"strings"
	"testing"
	"time"
)

func TestTypeScriptAndJavaScript(t *testing.T) {
	check(t, []example{
		{"a.ts", `@Injectable()
export abstract class Repo<T> {
  size = 0;
  @Log()
  async *find() { const local = () => 1 }
  private save = () => {};
  abstract drop(): void;
  get n() { return 1 }
}
export function f(a: string): void;
export function f(a: any) {}
interface I { m(): void; p: () => void; x: number }
type T = string;
export const enum E { A }
const g = (async () => {}) as F, { a, b: [c = d], ...e } = o;
export { g, I as J };
export namespace N { export function h() {} function i() {} }
declare module "m" { function j(): void }
export default class { k() {} }`, `+class Repo 1-9, +method Repo.find 4-5, method Repo.save 6, +method Repo.drop 7, +method Repo.n 8,
			+function f 10-11, +interface I 12, +method I.m 12, +method I.p 12, type T 13, +type E 14, +function g 15, variable a 15,
			variable c 15, variable e 15, +function h 17, function i 17, +function j 18, +class default 19, +method default.k 19`},
		{"chain.js", "res.a = res.b = function () {};", "method res.b 1, method res.a 1"},
		{"a.d.ts", "declare namespace a.b { class C { m(): void } }\ndeclare global { var v: 1 }\nfunction f(): void;\nexport = f;",
			"+class C 1, +method C.m 1, +variable v 2, +function f 3"},
		{"a.mjs", "export default async function main() {}\nexport const K = class { static m() {} };\nfor (const local of a) {}",
			"+function main 1, +class K 2, +method K.m 2"},
		{"a.tsx", "const Button = () => <b>{x}</b>;\nexport default memo(Button);", "+function Button 1"},
		{"a.js", `const fs = require("fs");
function Old() {}
Old.prototype.run = function () { var local };
const api = { get() {}, put: () => {}, n: 1 };
exports.x = function* () {};
class C { #p() {} f = () => {} }
if (a) { const local = 1; function shim() {} }
module.exports = { Old, y() {} };
describe("a", () => { function local() {} });`, `+function Old 2, +method Old.run 3, variable api 4, method api.get 4, method api.put 4,
			+function x 5, class C 6, method C.#p 6, method C.f 6, function shim 7, +function y 8`},
	})
}

func TestPython(t *testing.T) {
	check(t, []example{
		{"a.py", `@dataclass
class A:
    field = 1
    async def run(self):
        def local(): pass
    class B:
        def __init__(self): pass
    def _hide(self): pass
try:
    def größe(): pass
except E:
    x, (_y, z) = w = 1
@overload
def f(a: int): ...
def f(a): pass
type T[K] = int
if __name__ == "__main__":
    local = 1
`, `+class A 1-8, +method A.run 4-5, +class B 6-7, +method B.__init__ 7, method A._hide 8, +function größe 10,
			+variable x 12, variable _y 12, +variable z 12, +variable w 12, +function f 13-15, +type T 16`},
		{"all.py", "__all__ = ['_a']\n__all__ += ['C']\ndef _a(): pass\ndef b(): pass\nclass C:\n  def m(s): pass",
			"+function _a 3, function b 4, +class C 5-6, +method C.m 6"},
	})
}

func TestJavaAndCSharp(t *testing.T) {
	check(t, []example{
		{"A.java", `public class A {
  public static final int MAX = 1; int field;
  @Inject
  public A() { class Local {} }
  <T> void run() {}
  public interface I { void m(); }
  public enum E { X; public int n() { return 1; } }
}
record R(int x) { R {} }
@interface N { int value(); }`, `+class A 1-8, +variable MAX 2, +method A.A 3-4, method A.run 5, +interface I 6, +method I.m 6,
			+type E 7, +method E.n 7, class R 9, method R.R 9, interface N 10, method N.value 10`},
		{"a.cs", `namespace N;
public class A {
  public const int Max = 1; int field;
  public A() { void Local() {} }
#if DEBUG
  void Trace() {}
#else
  public int Size { get; set; }
#endif
  public static A operator +(A a, A b) => a;
}
public interface I { void M(); }
record struct R(int X);
public delegate void D();
enum E { X }`, `+class A 2-11, +variable Max 3, +method A.A 4, method A.Trace 6, +method A.Size 8, +method A.operator+ 10,
			+interface I 12, +method I.M 12, class R 13, +type D 14, type E 15`},
		{"modern.cs", "public sealed class P<T>(int a) : B(a) where T : new() {\n  public required int[] X { get; init; } = [1, .. b];\n  public string M() => $$\"\"\"{ {{a}}\"\"\";\n  void I.N() {}\n}",
			"+class P 1-5, +method P.X 2, +method P.M 3, +method P.N 4"},
		{"b.cs", "namespace A { namespace B {\n#region r\npublic struct S {}\n#endregion\n} }", "+class S 3"},
	})
}

func TestRust(t *testing.T) {
	check(t, []example{{"a.rs", `#[derive(Debug)]
pub struct S<T>(T);
impl<T> S<T> { pub fn new() { fn local() {} } fn hide() {} }
impl<T> fmt::Debug for &a::S<T> { type X = u8; fn fmt() {} }
pub trait T { fn m(); }
enum E { A }
extern "C" { pub fn c(); }
#[macro_export]
macro_rules! mac { () => {} }
#[cfg(not(test))] static N: u8 = 1;
#[cfg(all(unix, test))]
mod tests { fn helper() {} }
#[tokio::test] async fn t() {}`, `+class S 1-2, +method S.new 3, method S.hide 3, +method S.fmt 4, +interface T 5, +method T.m 5,
		type E 6, +function c 7, +function mac 8-9, variable N 10, function helper 12 test, function t 13 test`}})
}

func TestRubyPHPAndKotlin(t *testing.T) {
	check(t, []example{
		{"a.rb", `module Shop
  class A::Cart < Base
    MAX = 1
    attr_reader :items
    def self.load; local = 1; end
    def empty?; end
    def hide; end
    private :hide
    class << self
      private
      def build; end
    end
    alias blank? empty?
    private
    def sum; end
  end
  Point = Struct.new(:x) do
    def far; end
  end
end
def main; end`, `+class Shop 1-20, +class Cart 2-16, +variable MAX 3, +method Cart.items 4, +method Cart.load 5, +method Cart.empty? 6,
			method Cart.hide 7, method Cart.build 11, +method Cart.blank? 13, method Cart.sum 15, +class Point 17-19, +method Point.far 18, +function main 21`},
		{"a.php", `<p><?php
namespace App;
define('DEBUG', true);
final class Cart {
  const MAX = 1; public $field;
  private function sum() { function local() {} }
}
interface I { public function m(); }
trait T { function t() {} }
enum E: int { case A = 1; public function n() {} }
if (!function_exists('f')) { function f() {} }`, `+variable DEBUG 3, +class Cart 4-7, +variable MAX 5, method Cart.sum 6, +interface I 8, +method I.m 8,
			+interface T 9, +method T.t 9, +type E 10, +method E.n 10, +function f 11`},
		{"a.kt", `data class Cart(val n: Int) {
  val field = 1
  private fun sum() { fun local() {} }
  companion object {
    const val MAX = 1
    fun of() = Cart(1)
  }
}
fun interface I {
  fun m()
}
enum class E { A }
internal object O
typealias Id = Int
fun <T> List<T>.second(): T = this[1]
val top = 1
class D(i: I) : I by i {
  fun d() {}
}
`, `+class Cart 1-8, method Cart.sum 3, +variable MAX 5, +method Cart.of 6, +interface I 9-11, +method I.m 10, +type E 12, class O 13,
			+type Id 14, +function second 15, +variable top 16, +class D 17-19, +method D.d 18`},
	})
}

func TestDeclarationsAfterAnError(t *testing.T) {
	check(t, []example{
		{"brace.ts", "function a() {\n  const local = 1;\nclass B {\n  m() {\n    f(\n  }\n  n() {}\n}\nfunction c() {}",
			"function a 1-2, class B 3-8, method B.m 4-6, method B.n 7, function c 9"},
		{"junk.js", "function a() {}\n%%% ) ???\nfunction b() {}", "function a 1, function b 3"},
		{"Quote.java", "import a.*; \"x\nclass A {\n  void m() { f(\"y\"); }\n}", "class A 2-4, method A.m 3"},
		{"paren.py", "def a():\n    x = f(1,\nclass B:\n    def m(self): pass\n", "+function a 1-2, +class B 3-4, +method B.m 4"},
		{"Brace.java", "class A {\n  void a() {\n    if (x) {\n  }\n  void b() {}\n}", "class A 1-6, method A.a 2-4, method A.b 5"},
		{"brace.cs", "class A\n{\n  void M()\n  {\n    F();\n  void N() {}\n}", "class A 1-7, method A.M 3-5, method A.N 6"},
		{"brace.rs", "fn a() {\n    let x = 1;\nstruct B;\nfn c() {}", "function a 1-2, class B 3, function c 4"},
	})
}

func TestDeepNesting(t *testing.T) {
	nest := func(left, right string, n int) string { return strings.Repeat(left, n) + strings.Repeat(right, n) }
	var stairs strings.Builder
	for i := range 1100 {
		stairs.WriteString(strings.Repeat(" ", i) + "if x:\n")
	}
	var p Parser
	defer p.Close()
	for name, source := range map[string]string{
		"a.go":      "package p\nfunc first() " + nest("{", "}", 100_000),
		"a.js":      "function first() {}\n" + nest("{", "}", 100_000),
		"open.ts":   "function first() {}\n" + nest("(", "", 20_000),
		"a.rs":      "fn first() {}\n" + nest("mod a {", "}", 20_000),
		"a.py":      "def first(): pass\n" + stairs.String(),
		"string.py": "def first(): pass\n" + nest(`f"{`, `}"`, 1100),
		"string.cs": "class first {}\nvar s = " + nest(`$"{`, `}"`, 1100),
	} {
		if symbols, err := p.Parse(name, []byte(source)); err != nil || len(symbols) == 0 || symbols[0].Name != "first" {
			t.Errorf("%s: got %v, %v", name, symbols, err)
		}
	}
}

func TestParserServesTheNextFileAfterATimeout(t *testing.T) {
	p := Parser{trees: treeParser{limit: time.Microsecond}}
	defer p.Close()
	if _, err := p.Parse("a.js", []byte(strings.Repeat("f(1);", 100_000))); err == nil {
		t.Fatal("no error")
	}
	p.trees.limit = timeLimit
	if symbols, err := p.Parse("b.js", []byte("let b")); err != nil || len(symbols) != 1 {
		t.Errorf("got %v, %v", symbols, err)
	}
}
