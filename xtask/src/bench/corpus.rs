//! Seeded text for the benchmarks: prose, CSV rows and log lines, made of words drawn at random so
//! that branch predictors cannot learn it.

use std::fmt::Write as _;

use fastrand::Rng;

pub struct Tongue {
    words: &'static str,
    gap: &'static str,
    stops: [&'static str; 2],
}

pub const CHINESE: Tongue = Tongue {
    words: "我们 今天 的 的 了 在 是 和 订单 已经 发货 客户 要求 修改 地址 仓库 库存 不足 请 尽快 处理 系统 升级 之后 \
            数据 需要 重新 导入 北京 上海 天气 转凉 会议 改到 下午 三点 这份 报告 说明 问题 原因 以及 解决 办法 \
            学生 图书馆 周末 照常 开放 价格 比 去年 略有 上涨 服务器 USB 2026年 第3季度",
    gap: "",
    stops: ["，", "。"],
};
pub const JAPANESE: Tongue = Tongue {
    words: "本日は の の を に が は ご注文 ありがとうございます 商品 発送 しました 会議 資料 確認 してください 東京 大阪 \
            明日 天気 雨 でしょう システム 更新 データ 保存 されています お客様 から 連絡 があり 予定 変更 になりました \
            図書館 週末 も 開いて います 新しい メニュー PDF 12月",
    gap: "",
    stops: ["、", "。"],
};
pub const FRENCH: Tongue = Tongue {
    words: "le la les de des un une et à dans pour sur avec nous vous commande a été expédiée hier client demande \
            modifier adresse entrepôt stock est insuffisant merci traiter rapidement après mise jour données doivent \
            être importées réunion reportée demain ce rapport explique cause du problème l’équipe prix 12 €",
    gap: " ",
    stops: [",", "."],
};
pub const RUSSIAN: Tongue = Tongue {
    words: "и в на не что мы заказ уже отправлен клиент просит изменить адрес склад товара мало пожалуйста обработайте \
            быстрее после обновления данные нужно загрузить заново встреча перенесена завтра отчёт объясняет причину",
    gap: " ",
    stops: [",", "."],
};
pub const ENGLISH: Tongue = Tongue {
    words: "the the a of to and in for request was served from cache user asked change address stock is low please \
            handle soon after upgrade data must be loaded again meeting moved tomorrow this report explains cause of \
            failure connection closed by peer retrying job finished queue is empty worker started on port with \
            timeout and no errors were found during nightly backup of main database so all is well café",
    gap: " ",
    stops: [",", "."],
};

/// About `size` bytes of whole lines, each in one of the tongues.
pub fn text(tongues: &[Tongue], size: usize) -> String {
    let vocabularies: Vec<Vec<&str>> =
        tongues.iter().map(|tongue| tongue.words.split_whitespace().collect()).collect();
    let (mut rng, mut text) = (Rng::with_seed(1), String::with_capacity(size + 1000));
    while text.len() < size {
        let index = rng.usize(..tongues.len());
        let (Tongue { gap, stops, .. }, words) = (&tongues[index], &vocabularies[index]);
        let _ = match rng.u8(..4) {
            0 => write!(text, "{},{}.{:02},", rng.u32(..1_000_000), rng.u32(..500), rng.u32(..100)),
            1 => write!(
                text,
                "2026-03-{:02} 10:{:02}:{:02} INFO ",
                rng.u8(1..29),
                rng.u8(..60),
                rng.u8(..60)
            ),
            _ => Ok(()),
        };
        for _ in 0..rng.u8(1..5) {
            let clause: Vec<&str> =
                (0..rng.u8(3..10)).map(|_| words[rng.usize(..words.len())]).collect();
            text.extend([&clause.join(gap), stops[rng.usize(..2)], gap]);
        }
        text.push('\n');
    }
    text
}

/// A web server's log, with percent-encoded searches.
pub fn access_log(size: usize) -> String {
    let (mut rng, mut log) = (Rng::with_seed(2), String::new());
    let words: Vec<&str> =
        CHINESE.words.split_whitespace().chain(RUSSIAN.words.split_whitespace()).collect();
    while log.len() < size {
        let mut word = || {
            words[rng.usize(..words.len())]
                .bytes()
                .map(|byte| format!("%{byte:02X}"))
                .collect::<String>()
        };
        let path = format!("/wiki/{}?q={}%20{}", word(), word(), word());
        let (host, length) = (rng.u8(..), rng.u32(..90_000));
        let _ = writeln!(
            log,
            r#"192.0.2.{host} - - [03/Mar/2026:10:00:00 +0000] "GET {path} HTTP/1.1" 200 {length} "-" "Mozilla/5.0""#
        );
    }
    log
}
