package roles

import (
	"crypto/rand"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

// perResult is how long a search in the background takes to find each result.
const perResult = 5 * time.Millisecond

// backgroundSearch is a search whose results come out little by little, as from a slow disk.
type backgroundSearch struct {
	hits    []hit
	began   time.Time
	stopped bool
	given   int
}

// searches keeps the searches of a server.
type searches struct {
	*finder
	mu   sync.Mutex
	byID map[string]*backgroundSearch
}

func newSearches(f *finder) *searches {
	return &searches{finder: f, byID: map[string]*backgroundSearch{}}
}

func (s *searches) start(id, dir, pattern string, limit int) error {
	hits, err := s.grep(dir, pattern)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byID[id] = &backgroundSearch{hits: s.first(hits, limit), began: time.Now()}
	if s.fault == sharesResults {
		for _, other := range s.byID {
			if time.Since(other.began) < time.Second {
				other.hits = hits
			}
		}
	}
	return err
}

// searchPage is some of a search's results.
type searchPage struct {
	hits       []hit
	end, found int  // the place after the page, and the number found so far
	running    bool // the search is still looking
}

// page returns the results from a place, or with -1 those that have not been given yet.
func (s *searches) page(id string, start, size int) (searchPage, bool) {
	time.Sleep(s.readDelay)
	s.mu.Lock()
	defer s.mu.Unlock()
	search := s.byID[id]
	if search == nil {
		return searchPage{}, s.fault == hidesUnknownSearch
	}
	if start < 0 {
		start = search.given
	}
	found := search.found()
	running := found < len(search.hits) && !search.stopped
	if running && s.fault == holdsResultsBack {
		found = 0
	}
	start = min(start, found)
	search.given = min(start+size, found)
	page := searchPage{search.hits[start:search.given], search.given, found, running}
	switch {
	case start > 0 && s.fault == repeatsAcrossPages:
		page.hits = search.hits[start-1 : search.given]
	case start > 0 && len(page.hits) > 0 && s.fault == skipsAcrossPages:
		page.hits = page.hits[1:]
	}
	return page, true
}

// found is how many results there are by now. None comes at once.
func (b *backgroundSearch) found() int {
	if b.stopped {
		return len(b.hits)
	}
	return min(len(b.hits), int(time.Since(b.began)/perResult))
}

func (s *searches) stop(id string) fake.Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	search := s.byID[id]
	if search == nil {
		return fake.Failure("no such search")
	}
	switch s.fault {
	case refusesStop:
		return fake.Failure("cannot stop")
	case ignoresStop:
	default:
		time.AfterFunc(s.stopDelay, func() { s.end(search) })
	}
	return fake.Text("Stopped.")
}

func (s *searches) end(search *backgroundSearch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	search.hits = search.hits[:search.found()]
	search.stopped = true
}

// consumingSearch answers in prose, and gives each result once.
func consumingSearch(f *finder) fake.Behaviour {
	s := newSearches(f)
	start := func(_ *fake.Request, a callArgs) fake.Object {
		id := "s-" + strings.ToLower(rand.Text()[:8])
		if err := s.start(id, a.text("path"), a.text("pattern"), 0); err != nil {
			return fake.Failure(err.Error())
		}
		return fake.Text("Started search " + id + ". Call read_search for its results.")
	}
	read := func(_ *fake.Request, a callArgs) fake.Object {
		page, exists := s.page(a.text("search_id"), -1, 100)
		switch {
		case !exists:
			return fake.Failure("no such search")
		case page.running:
			return fake.Text(hitLines(page.hits) + "Still searching...")
		case page.end < page.found:
			return fake.Text(hitLines(page.hits) + "More results are available.")
		}
		return fake.Text(hitLines(page.hits) + "Search complete.")
	}
	return serving(
		declare("start_search pattern:string path:string", "Start searching file contents in the background.", start),
		declare("read_search search_id:string", "Get the new results of a search.", read),
		declare("cancel_search search_id:string", "Cancel a search.", func(_ *fake.Request, a callArgs) fake.Object { return s.stop(a.text("search_id")) }),
	)
}

// offsetSearch has numbers for handles, and tells its state apart from whether results are left.
func offsetSearch(f *finder) fake.Behaviour {
	s := newSearches(f)
	var ids counter
	start := func(_ *fake.Request, a callArgs) fake.Object {
		id := ids.next()
		if err := s.start(strconv.Itoa(id), a.text("root"), a.text("query"), a.number("maxResults", 0)); err != nil {
			return fake.Failure(err.Error())
		}
		return asciiJSON(fake.Object{"jobId": id, "status": "running"})
	}
	read := func(_ *fake.Request, a callArgs) fake.Object {
		page, exists := s.page(strconv.Itoa(a.number("jobId", 0)), a.number("offset", 0), 50)
		if !exists {
			return fake.Failure("no such job")
		}
		status := "completed"
		if page.running {
			status = "running"
		}
		return asciiJSON(fake.Object{"status": status, "totalResults": page.found, "results": hitObjects(page.hits)})
	}
	stop := func(_ *fake.Request, a callArgs) fake.Object { return s.stop(strconv.Itoa(a.number("jobId", 0))) }
	return serving(
		declare("search_start query:string root:string maxResults?:integer", "Begin a search of file contents.", start),
		declare("search_results jobId:integer offset?:integer", "Read the results of a search, 50 at a time.", read),
		declare("search_stop jobId:integer", "Stop a search.", stop),
	)
}

// cursorSearch gives its first page with its handle, and a cursor for as long as there may be more.
func cursorSearch(f *finder) fake.Behaviour {
	s := newSearches(f)
	pageFrom := func(id, cursor string) fake.Object {
		page, exists := s.page(id, placeOf(cursor), 40)
		if !exists {
			return fake.Failure("unknown session")
		}
		data := fake.Object{"session": id, "items": hitObjects(page.hits), "next_cursor": nil}
		if page.running || page.end < page.found {
			data["next_cursor"] = cursorAt(page.end)
		}
		return fake.Data(data)
	}
	start := func(_ *fake.Request, a callArgs) fake.Object {
		id := rand.Text()
		if err := s.start(id, a.text("dir"), a.text("pattern"), 0); err != nil {
			return fake.Failure(err.Error())
		}
		time.Sleep(20 * time.Millisecond)
		return pageFrom(id, "")
	}
	next := func(_ *fake.Request, a callArgs) fake.Object { return pageFrom(a.text("session"), a.text("cursor")) }
	return serving(
		declare("grep pattern:string dir:string", "Search file contents, and return the first page.", start),
		declare("grep_next session:string cursor:string", "Get the next page of a search.", next),
	)
}

// counter gives out 1, 2, 3 and so on.
type counter struct {
	mu   sync.Mutex
	last int
}

func (c *counter) next() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last++
	return c.last
}
