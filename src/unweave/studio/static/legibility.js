// A saved page lacks its scripts, and often its style sheets and pictures. This mends what that leaves unreadable.

// WCAG's ratio, from 1 to 21. Below this a text is more likely to have lost its background than to be meant so.
const LEAST_CONTRAST = 2.8;
const WHITE = [255, 255, 255];

const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const colours = new Map();

/** Red, green, blue and opacity of any CSS colour. */
function parse(colour) {
  if (!colours.has(colour)) {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue, opacity] = canvas.getImageData(0, 0, 1, 1).data;
    colours.set(colour, [red, green, blue, opacity / 255]);
  }
  return colours.get(colour);
}

const over = (top, ground) => ground.map((below, index) => top[index] * top[3] + below * (1 - top[3]));

function luminance(colour) {
  const [red, green, blue] = colour.map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(one, other) {
  const [dark, light] = [luminance(one), luminance(other)].sort((a, b) => a - b);
  return (light + 0.05) / (dark + 0.05);
}

const hasOwnText = (element) =>
  [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

export function makeLegible(document) {
  const window = document.defaultView;
  const fixes = [];
  const visit = (element, behind, isRecoloured) => {
    const style = window.getComputedStyle(element);
    if (style.display === "none") return;
    const ground = over(parse(style.backgroundColor), behind);
    const isFaint = contrast(over(parse(style.color), ground), ground) < LEAST_CONTRAST;
    if (hasOwnText(element) && isFaint) {
      fixes.push([element, "color", contrast(WHITE, ground) > contrast([0, 0, 0], ground) ? "#f2f2f2" : "#1f2328"]);
      isRecoloured = true;
    } else if (isRecoloured && !isFaint) {
      // It must not inherit the new colour, which was chosen for another background.
      fixes.push([element, "color", style.color]);
      isRecoloured = false;
    }
    // No script will ever close a banner, so it takes its place in the flow instead of covering the page.
    if (["fixed", "sticky"].includes(style.position)) fixes.push([element, "position", "static"]);
    for (const child of element.children) visit(child, ground, isRecoloured);
  };
  visit(document.documentElement, WHITE, false);
  // All reading comes first, since each change would have the styles computed again.
  for (const [element, property, value] of fixes) element.style.setProperty(property, value, "important");
}
