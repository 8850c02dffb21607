package dashboard

import (
	"cmp"
	"strconv"
)

// An endpoint and a tenant both have limits, which a form shows as an empty field when they are zero.

func limitText[N ~int | ~float64](limit N) string {
	if limit == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(limit), 'f', -1, 64)
}

func parseLimit(field, text string) (int, error) {
	limit, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil {
		return 0, invalid(field, "must be a whole number, or empty for no limit")
	}
	return limit, nil
}

func parseRate(field, text string) (float64, error) {
	rate, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
	if err != nil {
		return 0, invalid(field, "must be a number such as 10 or 0.5, or empty for no limit")
	}
	return rate, nil
}
