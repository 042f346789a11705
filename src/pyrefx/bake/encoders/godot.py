"""Writes a Godot 4 `SpriteFrames` resource for a sprite sheet."""

from .atlas import Atlas


def as_resource(atlas: Atlas) -> bytes:
    """Each frame has a clear margin that puts the pivot at its centre, where a sprite's node is."""
    (x, y), (width, height) = map(round, atlas.pivot), atlas.cell_size
    half_width, half_height = max(x, atlas.source_size[0] - x), max(y, atlas.source_size[1] - y)
    corner = half_width - x + atlas.trimmed_box[0], half_height - y + atlas.trimmed_box[1]
    margin = *corner, 2 * half_width - width, 2 * half_height - height
    sections = [
        f'[gd_resource type="SpriteFrames" load_steps={atlas.count + 2} format=3]',
        f'[ext_resource type="Texture2D" path={_quoted(atlas.image)} id="sheet"]',
    ]
    sections += [
        f'[sub_resource type="AtlasTexture" id="frame_{number}"]\n'
        'atlas = ExtResource("sheet")\n'
        f"region = Rect2{(*atlas.corner(number), width, height)}\n"
        f"margin = Rect2{margin}"
        for number in range(atlas.count)
    ]
    frames = ", ".join(
        f'{{\n"duration": 1.0,\n"texture": SubResource("frame_{number}")\n}}'
        for number in range(atlas.count)
    )
    sections.append(
        "[resource]\n"
        f'animations = [{{\n"frames": [{frames}],\n'
        f'"loop": {str(atlas.repeats).lower()},\n'
        f'"name": &{_quoted(atlas.tag)},\n'
        f'"speed": {float(atlas.fps)}\n}}]\n'
    )
    return "\n\n".join(sections).encode()


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
