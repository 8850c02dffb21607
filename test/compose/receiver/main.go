// Command receiver is the far end of scripts/compose-proof. It prints the URL of every request.
package main

import (
	"fmt"
	"log"
	"net/http"
	"time"
)

func main() {
	http.HandleFunc("POST /slow", func(_ http.ResponseWriter, request *http.Request) {
		fmt.Println(request.URL)
		if wait, err := time.ParseDuration(request.FormValue("wait")); err == nil {
			time.Sleep(wait)
		}
	})
	http.HandleFunc("POST /flaky", func(answer http.ResponseWriter, request *http.Request) {
		fmt.Println(request.URL)
		if request.Header.Get("Hookqueue-Attempt") == "1" {
			answer.WriteHeader(http.StatusInternalServerError)
		}
	})
	server := http.Server{Addr: ":9000", ReadHeaderTimeout: time.Minute}
	log.Fatal(server.ListenAndServe())
}
