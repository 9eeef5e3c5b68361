//! What URLs that are spelled differently have in common when they name one resource, by sections
//! 6.2.2 and 6.2.3 of RFC 3986.

use super::host;
use super::parts::decoded;
use super::url::normalized_parts;

const DEFAULT_PORTS: [(&str, u16); 5] =
    [("http:", 80), ("https:", 443), ("ws:", 80), ("wss:", 443), ("ftp:", 21)];

/// A URL's normalized parts, without a default port or dot segments, and with its host as text.
pub(super) fn resolved_parts(url: &[u8]) -> [String; 4] {
    let [origin, path, query, fragment] = normalized_parts(url);
    let Some((scheme, authority)) = origin.split_once("//") else {
        return [origin, without_dot_segments(&path), query, fragment];
    };
    let (user, address) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    let (host, port) = address.rsplit_once(':').filter(|it| is_port(it.1)).unwrap_or((address, ""));
    let port = match port.parse::<u16>() {
        Ok(number) if DEFAULT_PORTS.contains(&(scheme, number)) => String::new(),
        Ok(number) => number.to_string(),
        Err(_) => port.to_owned(),
    };
    let text = String::from_utf8(decoded(host.as_bytes())).map(|text| host::comparable(&text));
    // A delimiter that was escaped, or written wide, stays apart from a real one.
    let text = text.ok().filter(|text| !text.contains(['@', ':', '/', '%']));
    let origin = format!("{scheme}//{user}{}:{port}", text.as_deref().unwrap_or(host));
    let path = without_dot_segments(if path.is_empty() { "/" } else { &path });
    [origin, path, query, fragment]
}

/// A relative path stays as it is: what its `..` leads to is not known.
fn without_dot_segments(path: &str) -> String {
    let Some(path) = path.strip_prefix('/') else { return path.to_owned() };
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            "." => {}
            ".." => _ = kept.pop(),
            name => kept.push(name),
        }
    }
    if matches!(path.rsplit('/').next(), Some("." | "..")) {
        kept.push("");
    }
    format!("/{}", kept.join("/"))
}
