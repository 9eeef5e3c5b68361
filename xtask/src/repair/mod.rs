//! Measures mojibake repair on held-out text.

pub fn run(_args: &[String]) -> anyhow::Result<()> {
    anyhow::bail!("no evaluation yet")
}
