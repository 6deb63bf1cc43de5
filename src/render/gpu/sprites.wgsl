// Copies rectangles of the atlas, texel for texel, so that no filter can reach a neighbouring tile.

@group(0) @binding(0) var atlas: texture_2d_array<f32>;

struct VertexOutput {
    @builtin(position) position: vec4<f32>,
    // From a pixel of the target to its texel, and the atlas page.
    @location(0) @interpolate(flat, either) to_atlas: vec3<i32>,
    @location(1) @interpolate(flat, either) tint: vec4<f32>,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) edges: vec4<f32>,
    @location(1) to_atlas: vec3<i32>,
    @location(2) tint: vec4<f32>,
) -> VertexOutput {
    let corner = select(edges.xy, edges.zw, vec2((index & 1u) != 0u, (index & 2u) != 0u));
    return VertexOutput(vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0), to_atlas, tint);
}

@fragment
fn fragment(corner: VertexOutput) -> @location(0) vec4<f32> {
    let texel = vec2<i32>(corner.position.xy) + corner.to_atlas.xy;
    return textureLoad(atlas, texel, corner.to_atlas.z, 0) * corner.tint;
}
