//! Reads an SVG as a browser would show it at one moment.

use roxmltree::{Document, Node};

/// What a replay at one move a second shows before its first move, in seconds.
const OPENING: f64 = 1.2;

pub struct Picture<'a>(Document<'a>);

impl<'a> Picture<'a> {
    pub fn parse(svg: &'a str) -> Self {
        Self(Document::parse(svg).unwrap())
    }

    pub fn count(&self, tag: &str) -> usize {
        self.0.descendants().filter(|node| node.has_tag_name(tag)).count()
    }

    /// How many figures ever travel, and how many ever come or go.
    pub fn motions(&self) -> (usize, usize) {
        let smooth = self.0.descendants().filter(|node| node.has_attribute("keySplines"));
        let of = |kind| smooth.clone().filter(|node| node.attribute("type") == Some(kind)).count();
        (of("translate"), of("scale"))
    }

    pub fn texts(&self) -> Vec<&str> {
        let texts = self.0.descendants().filter(|node| node.has_tag_name("text"));
        texts.filter_map(|node| node.text()).collect()
    }

    /// The place and the drawing of all that shows once `made` moves are over, sorted.
    pub fn figures(&self, made: usize) -> Vec<(String, &str)> {
        let uses = self.0.descendants().filter(|node| node.has_tag_name("use"));
        let shown = uses.filter(|node| animated(*node, made).is_none_or(|scale| scale == "1"));
        let mut figures: Vec<_> =
            shown.map(|node| (place(node, made), self.drawing(node))).collect();
        figures.sort();
        figures
    }

    fn drawing(&self, user: Node) -> &str {
        let id = &user.attribute("href").unwrap()[1..];
        let group = self.0.descendants().find(|node| node.attribute("id") == Some(id)).unwrap();
        self.0.input_text()[group.range()].split_once('>').unwrap().1
    }
}

fn place(figure: Node, made: usize) -> String {
    if let Some((x, y)) = figure.attribute("x").zip(figure.attribute("y")) {
        return format!("{x} {y}");
    }
    let group = figure.parent().unwrap();
    let fixed = group.attribute("transform").unwrap().trim_start_matches("translate(");
    animated(group, made).unwrap_or(fixed.trim_end_matches(')')).into()
}

/// The value of a node's animation between two moves, when it must be at rest.
fn animated<'a>(node: Node<'a, '_>, made: usize) -> Option<&'a str> {
    let animation = node.children().find(|child| child.has_tag_name("animateTransform"))?;
    let list = |name| animation.attribute(name).unwrap().split(';').collect::<Vec<_>>();
    let seconds: f64 = list("dur")[0].trim_end_matches('s').parse().unwrap();
    let times: Vec<f64> = list("keyTimes").iter().map(|time| time.parse().unwrap()).collect();
    let values = list("values");
    assert!(times.is_sorted() && times[0] == 0.0 && times.last() == Some(&1.0), "{times:?}");
    assert_eq!((times.len(), times.len()), (values.len(), list("keySplines").len() + 1));
    let next = times.partition_point(|&time| time * seconds <= OPENING + made as f64);
    assert_eq!(values[next - 1], values[next], "still moving after move {made}");
    Some(values[next])
}
