"""GLSL 3.30. One program draws every kind of effect in 2D, and another in 3D.

Nothing is filtered by the driver: texels are fetched and mixed as the CPU's rasterizers do it.
"""

from . import records

_HEAD = "#version 330 core\n" + "".join(
    f"const uint {name} = {value}u;\n"
    for name, value in vars(records).items()
    if name.isupper() and isinstance(value, int)
)

_COMMON = """
uniform usampler2D art;

uint word(usampler2D words, uint at) {
    return texelFetch(words, ivec2(at & ((1u << ROW_BITS) - 1u), at >> ROW_BITS), 0).r;
}

vec4 bytes(uint packed_bytes) {
    return vec4((uvec4(packed_bytes) >> uvec4(0u, 8u, 16u, 24u)) & 255u);
}
"""

_VERTEX = """
flat out uvec4 level;
flat out uvec2 style;

// The fewest texels that still give about one a pixel.
uvec4 pick_level(uint at, vec2 size) {
    for (int i = 0; i < 16; ++i) {
        uint sides = word(art, at + 1u);
        bool is_large = float((sides & 65535u) * (sides >> 16)) > 2.5 * size.x * size.y;
        if (!is_large || (word(art, at + 3u) & SMALLEST) != 0u) break;
        at += 4u;
    }
    return uvec4(word(art, at), word(art, at + 1u), word(art, at + 2u), word(art, at + 3u));
}

vec2 corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}
"""

_FRAGMENT = """
flat in uvec4 level;
flat in uvec2 style;
layout(location = 0) out vec4 result;

// `at` is from the centre of a quad of this size, along its sides. Colours run to 255.
vec4 sample_quad(vec2 at, vec2 size, bool snaps) {
    vec2 sides = vec2(level.y & 65535u, level.y >> 16);
    bool mixes = (level.w & SMOOTH) != 0u;
    vec2 spot = (at / size + 0.5) * sides + (mixes ? -0.5 : 1e-4);
    spot = clamp(spot, vec2(0.0), sides - 1.0);
    uint first = level.x + uint(spot.y) * level.z + uint(spot.x);
    vec4 color = bytes(word(art, first));
    if (mixes) {
        vec2 share = floor(fract(spot) * 256.0) / 256.0;
        uint below = first + level.z;
        vec4 lower = mix(bytes(word(art, below)), bytes(word(art, below + 1u)), share.x);
        color = mix(mix(color, bytes(word(art, first + 1u)), share.x), lower, share.y);
    }
    if ((level.w & EDGED) != 0u) {
        vec2 inside = size / 2.0 - abs(at);
        vec2 cover = snaps ? step(1e-5, inside) : clamp(inside + 0.5, vec2(0.0), min(size, 1.0));
        color *= cover.x * cover.y;
    }
    color = floor(color * bytes(style.x) / 255.0 + 0.5);
    return color.a < float(level.w >> THRESHOLD) ? vec4(0.0) : color;
}

// Added light is a premultiplied colour with no alpha, so it shares a draw call with the rest.
vec4 blended(vec4 color) {
    if ((style.y & MULTIPLIES) != 0u) color.rgb += 255.0 - color.a;
    return vec4(color.rgb, (style.y & ADDS) != 0u ? 0.0 : color.a) / 255.0;
}
"""

_FLAT_VERTEX = """
uniform mat3 to_clip;
layout(location = 0) in vec4 in_box;
layout(location = 1) in vec2 in_more;
layout(location = 2) in uvec2 in_style;
flat out vec4 box;
flat out vec2 more;

void main() {
    box = in_box;
    more = in_more;
    style = in_style;
    level = uvec4(0u);
    uint kind = style.y & 7u;
    vec2 at = box.xy + corner() * box.zw;
    if (ALL_KINDS && (kind == QUAD || kind == LINE)) {
        // With room for all of each pixel whose centre is inside.
        vec2 centre = box.xy, side = more, size = box.zw + 2.5;
        if (kind == LINE) {
            centre += 0.5 + box.zw / 2.0;
            side = normalize(box.zw);
            size = vec2(length(box.zw), 0.0) + more.x + 3.5;
        } else {
            level = pick_level(style.y >> ADDRESS, box.zw);
        }
        vec2 reach = (corner() - 0.5) * size;
        at = centre + side * reach.x + vec2(-side.y, side.x) * reach.y;
    }
    gl_Position = vec4((to_clip * vec3(at, 1.0)).xy, 0.0, 1.0);
}
"""

_FLAT_FRAGMENT = """
uniform mat3 to_world;
uniform usampler2D stream;
flat in vec4 box;
flat in vec2 more;

uint byte_at(uint at) {
    return (word(stream, at >> 2) >> ((at & 3u) * 8u)) & 255u;
}

// All that lies in one of the world's pixels has one colour, so any zoom is sharp.
vec2 pixel_in_box() {
    return floor((to_world * vec3(gl_FragCoord.xy, 1.0)).xy) - box.xy;
}

uvec2 cell_in_box() {
    return uvec2(max(min(pixel_in_box(), box.zw - 1.0), 0.0));
}
"""

_QUADS = """
bool is_on_line(vec2 pixel) {
    bool steep = abs(box.w) > abs(box.z);
    vec2 at = steep ? pixel.yx : pixel, run = steep ? box.wz : box.zw;
    float steps = abs(run.x), taken = at.x * sign(run.x);
    float first = floor(run.y * taken / steps + 0.5001) - floor(more.x / 2.0);
    return taken >= more.y && taken <= steps && at.y >= first && at.y < first + more.x;
}

void main() {
    uvec2 cell = cell_in_box();
    uint kind = style.y & 7u, at = style.y >> ADDRESS, width = uint(abs(box.z));
    vec4 color = bytes(style.x);
    if (kind == STAMP) {
        uint pitch = (width + 7u) & ~7u;
        color = floor(color * bytes(word(art, at + cell.y * pitch + cell.x)) / 255.0 + 0.5);
    } else if (ALL_KINDS && kind == QUAD) {
        vec2 pixel = pixel_in_box() + 0.5;
        vec2 turned = vec2(dot(pixel, more), dot(pixel, vec2(-more.y, more.x)));
        color = sample_quad(turned, box.zw, (style.y & SNAPS) != 0u);
    } else if (ALL_KINDS && kind == LINE) {
        if (!is_on_line(pixel_in_box())) color = vec4(0.0);
    } else if (ALL_KINDS && kind == FIELD) {
        uint spot = word(stream, at + 256u + cell.x) + word(stream, at + 256u + width + cell.y);
        color = bytes(word(stream, at + byte_at(spot)));
        if (more.x > 0.0) color = floor(color * float(byte_at(spot + uint(more.x))) / 255.0 + 0.5);
    }
    if (kind != FIELD && color == vec4(0.0)) discard;
    result = blended(color);
}
"""

_PICTURE = """
vec3 color_at(uint at) {
    uint shift = (at & 3u) * 8u, next = word(stream, (at + 2u) >> 2);
    return bytes((word(stream, at >> 2) >> shift) | ((next << 8) << (24u - shift))).rgb;
}

void main() {
    uvec2 cell = cell_in_box(), size = uvec2(box.zw);
    uint spot = 3u * (cell.y * size.x + cell.x);
    vec3 light = color_at(spot);
    result = vec4(light / 255.0, 0.0);
    if (style.y == SHADE) {
        vec3 gain = (color_at(spot + 3u * size.x * size.y) - light) / more.x;
        gain = clamp(gain - more.y, 0.0, 1.0);
        result = vec4(gain, 1.0 - max(gain.r, max(gain.g, gain.b)));
    }
}
"""

_DEEP_VERTEX = """
uniform mat4 projection;
uniform vec3 face;
uniform vec2 lens;  // the focal length in pixels, and the nearest depth
layout(location = 0) in vec4 in_centre;
layout(location = 1) in vec4 in_along;
layout(location = 2) in vec4 in_shape;
layout(location = 3) in uvec2 in_style;
out vec2 at;
flat out vec2 size;

vec3 unit(vec3 way) {
    return way / max(length(way), 1e-18);
}

void main() {
    style = in_style;
    vec3 normal = unit(face - in_centre.xyz), along = in_along.xyz;
    vec3 centre = in_centre.xyz + normal * in_centre.w;
    vec2 sides = in_shape.xy;
    bool is_normal = (style.y & 7u) == NORMAL;
    if (is_normal) {
        centre += normal * sides.y / 4.0;
        along = normal * sides.y / 2.0;
        normal = -unit(centre);
        sides = vec2(2.0 * centre.z / lens.x);
    }
    float whole = length(along);
    along -= normal * dot(along, normal);
    float stretch = length(along) > 1e-4 * whole ? length(along) : 0.0;  // 0 if end on
    vec3 side = unit(vec3(1.0, 0.0, 0.0) - normal * normal.x);
    side = stretch > 0.0 ? unit(along) : side * in_shape.z + cross(side, normal) * in_shape.w;
    sides.x = in_along.w > 0.0 ? max(stretch, sides.x) : sides.x + stretch;

    float pixels = lens.x / max(centre.z, lens.y);
    size = sides * pixels;
    at = (corner() - 0.5) * (size + 1.0);
    level = is_normal ? uvec4(0u, 65537u, 1u, EDGED) : pick_level(style.y >> ADDRESS, size);
    vec3 point = centre + (side * at.x + cross(side, normal) * at.y) / pixels;
    bool shows = centre.z > lens.y && size.x * size.y > 0.0;
    gl_Position = shows ? projection * vec4(point, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
"""

_DEEP_FRAGMENT = """
in vec2 at;
flat in vec2 size;

void main() {
    vec4 color = sample_quad(at, size, false);
    if (color == vec4(0.0)) discard;
    result = blended(color);
}
"""


def _program(vertex: str, fragment: str, all_kinds: bool = False) -> tuple[str, str]:
    head = f"{_HEAD}const bool ALL_KINDS = {str(all_kinds).lower()};\n{_COMMON}"
    return head + _VERTEX + vertex, head + _FRAGMENT + fragment


PROGRAMS = {
    "flat": _program(_FLAT_VERTEX, _FLAT_FRAGMENT + _QUADS, all_kinds=True),
    "plain": _program(_FLAT_VERTEX, _FLAT_FRAGMENT + _QUADS),  # only blocks and stamps
    "picture": _program(_FLAT_VERTEX, _FLAT_FRAGMENT + _PICTURE),
    "deep": _program(_DEEP_VERTEX, _DEEP_FRAGMENT),
}
