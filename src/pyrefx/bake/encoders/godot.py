"""Writes a Godot 4 `SpriteFrames` resource for a sprite sheet."""

from .atlas import Atlas


def as_resource(atlas: Atlas) -> bytes:
    """Each frame has a clear margin that puts the pivot at its centre, where a sprite's node is."""
    (x, y), (width, height) = map(round, atlas.pivot), atlas.cell
    across, down = max(x, atlas.whole[0] - x), max(y, atlas.whole[1] - y)
    corner = across - x + atlas.kept[0], down - y + atlas.kept[1]
    margin = *corner, 2 * across - width, 2 * down - height
    sections = [
        f'[gd_resource type="SpriteFrames" load_steps={atlas.count + 2} format=3]',
        f'[ext_resource type="Texture2D" path={_text(atlas.image)} id="sheet"]',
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
        f'"name": &{_text(atlas.tag)},\n'
        f'"speed": {float(atlas.fps)}\n}}]\n'
    )
    return "\n\n".join(sections).encode()


def _text(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
