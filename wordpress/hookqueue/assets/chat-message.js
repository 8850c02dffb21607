// Runs in the engine, and writes the chat message for a new post or order. Other events keep the engine's own message.
function handler(webhook) {
  const describe = { "post.published": post, "woocommerce.order.created": order }[webhook.eventType];
  if (describe && webhook.payload.data) {
    const message = describe(webhook.payload.data);
    message.link = /^https?:\/\/[^\s"<>|\\]{1,2000}$/.test(message.link) ? message.link : "";
    webhook.payload = service === "slack" ? slack(message) : discord(message);
  }
  return webhook;
}

function post(data) {
  return { title: `${words.post}: ${line(data.title) || "#" + line(data.id)}`, lines: [], link: data.url };
}

function order(data) {
  const customer = line(`${data.billing?.first_name ?? ""} ${data.billing?.last_name ?? ""}`);
  return {
    title: `${words.order} #${line(data.number ?? data.id)}`,
    lines: [`${words.total}: ${line(data.total)} ${line(data.currency)}`, ...(customer ? [`${words.customer}: ${customer}`] : [])],
    link: data.admin_url,
  };
}

// One line, short enough for Discord's title even when every character is escaped.
function line(value) {
  const characters = [...String(value ?? "").replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  return characters.slice(0, 110).join("") + (characters.length > 110 ? "…" : "");
}

// What users wrote must stay text: no mention, no link and no formatting.
function slack({ title, lines, link }) {
  const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const blocks = [{ type: "section", text: { type: "plain_text", text: escape([title, ...lines].join("\n")), emoji: false } }];
  if (link) {
    blocks.push({ type: "section", text: { type: "mrkdwn", text: `<${escape(link)}>`, verbatim: true } });
  }
  return { text: escape([title, ...lines, link].join("\n").trim()), blocks, mrkdwn: false, unfurl_links: false, unfurl_media: false };
}

function discord({ title, lines, link }) {
  const escape = (text) => text.replace(/[\\*_~`|<>[\]]|:\/\//g, "\\$&").replace(/@(everyone|here)/g, "@\u200b$1");
  const embed = { title: escape(title) };
  if (lines.length) {
    embed.description = escape(lines.join("\n"));
  }
  // Discord refuses the whole message if its link has a host such as localhost.
  if (/^https?:\/\/[^/?#:]+\./.test(link)) {
    embed.url = link;
  }
  return { embeds: [embed], allowed_mentions: { parse: [] } };
}
