// Presents a texture that was rendered at native resolution: scaled, over a checkerboard and under grid lines.
// All coordinates are in physical screen pixels.

struct Uniforms {
    // The top left and bottom right corners of the texture.
    texture_bounds: vec4<f32>,
    // The corners of the full image, which the checkerboard fills.
    bounds: vec4<f32>,
    // The origin and size of one grid cell.
    grid: vec4<f32>,
    // Screen pixels per texel, the grid opacity, and the side length of a checker square.
    sizes: vec4<f32>,
    outside_color: vec4<f32>,
    light_checker_color: vec4<f32>,
    dark_checker_color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var source_texture: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn is_inside(point: vec2<f32>, area: vec4<f32>) -> bool {
    return all(point >= area.xy) && all(point < area.zw);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let point = position.xy;
    let checker_cell = vec2<i32>((point - uniforms.bounds.xy) / uniforms.sizes.z);
    let background = select(uniforms.light_checker_color, uniforms.dark_checker_color, ((checker_cell.x + checker_cell.y) & 1) == 1).rgb;
    let texel = textureLoad(source_texture, vec2<i32>((point - uniforms.texture_bounds.xy) / uniforms.sizes.x), 0);
    let foreground = select(vec4(0.0), texel, is_inside(point, uniforms.texture_bounds));
    var color = foreground.rgb + background * (1.0 - foreground.a);
    if any(fract((point - uniforms.grid.xy) / uniforms.grid.zw) * uniforms.grid.zw < vec2(1.0)) {
        // Grid lines are dark on light pixels and light on dark pixels.
        color = mix(color, vec3(step(color.g, 0.3)), uniforms.sizes.y);
    }
    return select(uniforms.outside_color, vec4(color, 1.0), is_inside(point, uniforms.bounds));
}
