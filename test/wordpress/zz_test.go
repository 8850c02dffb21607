package wordpress
import ("testing";"time";"slices";"fmt";"strings";"github.com/stretchr/testify/require";"github.com/hookqueue/hookqueue/test/rig")
func TestZZ(t *testing.T){
 b:=bareBlog(t,viaEndpoint,"wp_")
 b.connect(t,viaEndpoint)
 b.MustUse("t",`isset($_SERVER['HTTP_X_WITHOUT']) && add_filter('option_active_plugins', '__return_empty_array');`)
 require.NoError(t,b.Serve())
 b.db.Exec("set global innodb_flush_log_at_trx_commit=1")
 time.Sleep(2*time.Second)
 ts:=map[bool][]time.Duration{}
 for n:=range 400 { c:=b.REST(); w:=n%4==0||n%4==3; if !w {c.Header.Set("X-Without","1")}
  s:=time.Now(); c.Call(t,201,"POST /wp/v2/posts",rig.JSON{"title":fmt.Sprint("p",n),"status":"publish","content":strings.Repeat("words ",700)}); ts[w]=append(ts[w],time.Since(s)); time.Sleep(10*time.Millisecond)}
 for w,v:=range ts {slices.Sort(v); t.Log(w,v[len(v)/2])}
 b.MustUse("q",`define('SAVEQUERIES',true); register_shutdown_function(function(){global $wpdb; foreach($wpdb->queries as $q) file_put_contents('/tmp/wpx/q.txt', sprintf("%.2f %s %s\n",$q[1]*1000, strpos($q[2],'Hookq')?'HQ':'--', substr(preg_replace('/\s+/',' ',$q[0]),0,110)),FILE_APPEND);});`)
 b.publish(t,"a")
}
