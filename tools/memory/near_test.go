package memory

import (
	"strings"
	"testing"
)

func TestNearQueriesFindTheirNote(t *testing.T) {
	notes := map[string][]string{
		"see UserRepository":              {"repository", "repositories", "repo", "repo*", "reposiotry", `"repository"`, "user_repository"},
		"newHTTPClient and sha256Sum":     {"http", "client", "sha", "HTTPClient"},
		"moved to PostgreSQL":             {"postgres", "postgers", "sql", "postgersql"},
		"nach dreißig Sekunden":           {"Sekunde"},
		"die Datenbankverbindung":         {"Datenbank", "Verbindung", "Verbindungen"},
		"настройки серверов":              {"сервер", "сервера", "настройка"},
		"nosotros hablamos":               {"hablar"},
		"Kubernetes runs the keyboard":    {"kubernets", "kuberentes", "kubbernetez", "keybiard", "ceyboard", "ekyboard", "eyboard"},
		"the config is in ÄpfelÜbersicht": {"configuration", "übersicht"},
		"ticket 12345, a stream, a house": {"ticket"},
		"a street, a horse":               {"street", "horse"},
	}
	e := filled(t, t.TempDir())
	for note := range notes {
		_, err := e.store(t.Context(), note, 5, filter{})
		must(t, err)
	}
	for note, queries := range notes {
		for _, query := range queries {
			wantFound(t, e, query, filter{}, 10, note)
		}
	}
	for _, query := range []string{"12346", "1234", `"kuber"`, `"keybiard"`, "ke", "kaybiard", "xylophone"} {
		wantFound(t, e, query, filter{}, 10)
	}
}

func TestNearMatchesFollowEveryExactOne(t *testing.T) {
	for word, near := range map[string]string{"repository": "UserRepository", "user": "getUser", "postgres": "PostgreSQL", "Sekunde": "Sekunden", "keyboard": "keybiard"} {
		e := filled(t, t.TempDir())
		weakest := word + strings.Repeat(" padding", 200)
		for content, importance := range map[string]int{weakest: 1, near: 10, near + " too": 4} {
			_, err := e.store(t.Context(), content, importance, filter{})
			must(t, err)
		}
		wantFound(t, e, word, filter{}, 10, weakest, near, near+" too")
	}
}

func TestAFilterFindsNearMatchesOfACommonWord(t *testing.T) {
	e := filled(t, t.TempDir(), "repository")
	execute(t, e, `WITH RECURSIVE n (i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
		INSERT INTO memories (content) SELECT 'repository' FROM n;
		INSERT INTO memories (content, project) VALUES ('UserRepository', 'web')`)
	wantFound(t, e, "repository", filter{project: "web"}, 10, "UserRepository")
}

func TestEvidenceBeyondSingleWords(t *testing.T) {
	for name, test := range map[string]struct {
		query string
		best  []string // stored in this order, so that a tie would reverse it
	}{
		"closeness":       {"red fox", []string{"red fox big old hen", "red big old hen fox"}},
		"a repeated word": {"fox hen fox", []string{"fox", "hen"}},
		"a shared theme":  {"red fox", []string{"red fox den den den", "red fox den den cub", "red den", "red car"}},
	} {
		t.Run(name, func(t *testing.T) {
			wantFound(t, filled(t, t.TempDir(), test.best...), test.query, filter{}, 10, test.best...)
		})
	}
}

func TestAnEmptyResultNamesSimilarProjects(t *testing.T) {
	c := newClient(t, t.TempDir())
	for _, project := range []string{"Acme", "acme-web", "zoo"} {
		c.want("store_memory", `"content":"red fox","project":"`+project+`"`, `{"id":ID,"message":"Memory stored"}`)
	}
	const similar = `"note":"No memory has the project \"acme\". A name must be spelled exactly, and these are similar: \"Acme\", \"acme-web\"."}`
	c.want("search_memory", `"query":"fox","project":"acme"`, `{"count":0,"results":[],`+similar)
	c.want("list_memories", `"project":"acme"`, `{"count":0,"memories":[],`+similar)
	c.want("list_memories", `"project":"shop"`, `{"count":0,"memories":[],"note":"No memory has the project \"shop\". The projects are \"Acme\", \"acme-web\", \"zoo\"."}`)
	c.want("search_memory", `"query":"owl","project":"Acme"`, `{"count":0,"results":[],"note":"Other projects have a similar name: \"acme-web\"."}`)
	c.want("search_memory", `"query":"owl","project":"zoo"`, `{"count":0,"results":[]}`)
}
