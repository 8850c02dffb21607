package wp

import (
	"fmt"
	"strconv"
)

// TagMany makes a tag with that many published posts, by SQL and so without events, and gives its id.
func (s *Site) TagMany(name string, posts int, content string) (int, error) {
	out, err := s.PHP(fmt.Sprintf(`$tag = wp_insert_term(%q, 'post_tag');
		$last = (int) $wpdb->get_var("SELECT MAX(ID) FROM $wpdb->posts");
		$wpdb->query($wpdb->prepare("INSERT INTO $wpdb->posts (post_author, post_title, post_name, post_content, post_date, post_date_gmt)
			SELECT 1, CONCAT('Post ', seq), CONCAT('post-$last-', seq), %%s, NOW(), NOW() FROM seq_1_to_%d", %q));
		$wpdb->query("INSERT INTO $wpdb->term_relationships SELECT ID, $tag[term_taxonomy_id], 0 FROM $wpdb->posts WHERE ID > $last");
		echo $tag['term_id'];`, name, posts, content))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}
