package sheet

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestASheetHasAMarkOneHeaderAndALineForEachRow(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out, Semicolon)
	require.NoError(t, w.Write())
	require.NoError(t, w.Write(Row{ID: 7, Created: time.Unix(0, 0).UTC(), LastAnswer: "=1\n+1", Payload: `{"nome":"João"}`}))

	row := `7;;;1970-01-01T00:00:00Z;;;;;;;;0;;;'=1 +1;"{""nome"":""João""}"`
	require.Equal(t, "\uFEFF"+strings.Join(header, ";")+"\r\n"+row+"\r\n", out.String())
}

func TestNoTextStartsAFormulaWhicheverSeparatorIsExpected(t *testing.T) {
	for given, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1+1": "'-1+1", "@A1": "'@A1", "\t\r=1": "  '=1", "＝1": "'＝1",
		"a;=1,=2": "a;'=1,'=2", `a;"=1"`: `a;"'=1"`, "ana@example.com": "ana@example.com", `{"n":-1}`: `{"n":-1}`,
	} {
		require.Equal(t, want, text(given))
	}
}

func TestALongTextFitsInACell(t *testing.T) {
	require.Len(t, []rune(text(strings.Repeat("ç", 40_000))), longestCell+1)
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"=1+1", " \t@A1", `a;"=1",-2`, "a\r\n+1", "\u200b=1", "caf\xe9", `{"n":-1}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		for _, separator := range []Separator{Comma, Semicolon} {
			var out strings.Builder
			require.NoError(t, NewWriter(&out, separator).Write(Row{ID: 7, LastAnswer: answer}))
			require.Equal(t, 2, strings.Count(out.String(), "\n"), "the header and one line")

			for _, expected := range []Separator{Comma, Semicolon} {
				spreadsheet := csv.NewReader(strings.NewReader(out.String()))
				spreadsheet.Comma, spreadsheet.LazyQuotes, spreadsheet.FieldsPerRecord = rune(expected), true, -1
				rows, err := spreadsheet.ReadAll()
				require.NoError(t, err)
				if expected == separator {
					require.Len(t, rows[1], len(header))
				}
				for _, cell := range rows[1] {
					require.NotRegexp(t, `^\s*[-=+@]`, cell)
				}
			}
		}
	})
}
