//go:build cgo

package parse

import (
	"bytes"
	"testing"
)

func TestCAndCPP(t *testing.T) {
	check(t, []example{
		{"a.c", `#define GUARD
#define MAX 3
#define MIN(a, b) \
  ((a) < (b) ? (a) : (b))
static int helper(void);
typedef struct { int field; } point;
typedef struct node { struct node *next; } node_t;
typedef void (*callback)(int);
enum color { RED };
int count = 0, *table[2];
static int
helper(void) { int local; return 0; }
#if 0
void dead(void) {
#elif A
API char *name(int a) {
#else
API char *name(void) {
#endif
}
void (*handler(int sig))(int) { return 0; }
int old(a) int a; { return a; }`, `+variable MAX 2, +function MIN 3-4, +class point 6, +class node 7, +type node_t 7, +type callback 8, +type color 9,
			+variable count 10, +variable table 10, function helper 11-12, +function name 16-20, +function handler 21, +function old 22`},
		{"a.h", `__BEGIN_DECLS
extern int close (int __fd) __THROW __nonnull ((1));
EXPORT(int) open(void);
extern "C" { HANDLE WINAPI Create(void); }
__END_DECLS`, "+function close 2, +function open 3, +function Create 4"},
		{"a.cpp", `namespace app {
class API Cart final : public Base {
  Q_OBJECT
 public:
  explicit Cart(int n) : n_(n), m_{1} {}
  ~Cart();
  template <class T>
  T& get() const { struct Local {}; }
  bool operator==(const Cart&) const;
  operator bool() const { return true; }
  using Id = int;
 private:
  void hide();
  int n_ GUARDED_BY(lock);
  DISALLOW_COPY(Cart);
};
void Cart::hide() {}
template <class T> T Box<T>::open() { auto s = R"(})"; }
namespace { void local() {} }
enum class Mode : int { A };
}`, `+class Cart 2-16, +method Cart.Cart 5, +method Cart.~Cart 6, +method Cart.get 7-8, +method Cart.operator== 9, +method Cart.operator bool 10,
			+type Id 11, method Cart.hide 13, method Cart.hide 17, +method Box.open 18, function local 19, +type Mode 20`},
	})
}

// An outline keeps every byte in its place, and each macro is on a line of the file.
func FuzzOutlineC(f *testing.F) {
	for _, seed := range []string{"#if 0\n{\n#else\nAPI(int) f(void) X {'}'}\n#endif\n#define A(\\\n", `R"x( /* "`, "#endif\n#else\n)}(FOO(", "#define A(x) /*\n*/"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		outline, macros := outlineC(source)
		for i, c := range source {
			if outline[i] != c && (outline[i] != ' ' || c == '\n') {
				t.Fatalf("%q gives %q", source, outline)
			}
		}
		for _, m := range macros {
			if m.Name == "" || m.StartLine < 1 || m.EndLine < m.StartLine || m.EndLine > bytes.Count(source, []byte("\n"))+1 {
				t.Errorf("%q gives %+v", source, m)
			}
		}
	})
}
