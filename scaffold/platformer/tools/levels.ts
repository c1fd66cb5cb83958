// `npm run levels` writes src/levels/*.glb from layouts.ts. A file from Blender with the same custom properties works as well.
import { Document, type Mesh, NodeIO } from '@gltf-transform/core';
import { type BufferGeometry, Color } from 'three';
import { mergeGeometries, mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { seededRandom } from '../../common/src/kit/art.js';
import type { Marker } from '../src/rules/parts.js';
import { LAYOUTS, type Ledge, type Point } from './layouts.js';
import { COLORS, column, cottage, lighthouse, type Piece, raft, seaStack, tree } from './shapes.js';

/** With no normals, glTF is shaded flat, and faces can share their corners. */
const cornersOnly = (geometry: BufferGeometry) =>
  mergeVertices(geometry.deleteAttribute('normal').deleteAttribute('uv'));

function buildLevel(ledges: Ledge[]): Document {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const random = seededRandom(ledges.length);
  const materials = Object.entries(COLORS).map(([name, hex]) => {
    const { r, g, b } = new Color(hex);
    return document.createMaterial(name).setBaseColorFactor([r, g, b, 1]).setMetallicFactor(0);
  });

  /** One primitive, and so one draw call, for each colour. */
  function meshOf(pieces: Piece[]): Mesh {
    const mesh = document.createMesh();
    for (const material of materials) {
      const own = pieces.filter(([color]) => color === material.getName());
      if (own.length === 0) continue;
      const { attributes, index } = mergeGeometries(own.map(([, geometry]) => cornersOnly(geometry)));
      const positions = document
        .createAccessor('', buffer)
        .setType('VEC3')
        .setArray(Float32Array.from(attributes.position.array));
      const indices = document.createAccessor('', buffer).setArray(Uint16Array.from(index?.array ?? []));
      mesh.addPrimitive(
        document
          .createPrimitive()
          .setAttribute('POSITION', positions)
          .setIndices(indices)
          .setMaterial(material),
      );
    }
    return mesh;
  }

  const scenery: Piece[] = [];
  const draw = (pieces: Piece[], at: Point) =>
    scenery.push(...pieces.map(([color, shape]): Piece => [color, shape.translate(...at)]));
  function mark(marker: Marker, at: Point, pieces?: Piece[]): void {
    const node = document.createNode(`${marker.role}-${scene.listChildren().length}`).setTranslation(at);
    scene.addChild(node.setExtras(marker).setMesh(pieces ? meshOf(pieces) : null));
  }
  function obstacle(pieces: Piece[], at: Point, hull: BufferGeometry): void {
    draw(pieces, at);
    mark({ role: 'solid' }, at, [['rock', hull]]);
  }

  let steps = 0;
  for (const { at, radius, sway, aside, ...on } of ledges) {
    const spot = ([x, z]: [number, number]): Point => [at[0] + x, at[1], at[2] + z];
    const ledge = { radius, step: aside ? 0 : ++steps };
    if (sway) mark({ role: 'raft', ledge, ...sway }, at, raft(radius));
    else {
      draw(seaStack(radius, at[1], random), at);
      mark({ role: 'solid', ledge }, at, [['rock', column(0, -at[1] - 2, radius)]]);
    }
    for (const place of on.letters ?? []) mark({ role: 'letter' }, spot(place));
    for (const place of on.crabs ?? [])
      mark({ role: 'crab', ground: { x: at[0], z: at[2], reach: radius - 1 } }, spot(place));
    for (const place of on.trees ?? []) obstacle(tree(), spot(place), column(3, 0, 0.35, 0.35, 6));
    if (on.cottage) obstacle(cottage(), spot(on.cottage), column(3, 0, 1.98, 1.98, 4).rotateY(Math.PI / 4));
    if (on.lighthouse) obstacle(lighthouse(), spot(on.lighthouse), column(10, 0, 1, 1.6));
    if (on.flag) mark({ role: 'flag' }, spot(on.flag));
    if (on.postbox) mark({ role: 'postbox' }, spot(on.postbox));
  }
  for (let index = 0; index < 22; index++) {
    const turn = index * 2.4;
    const away = 1 + random() * 0.7;
    const height = 3 + random() * 11;
    const at: Point = [Math.sin(turn) * 42 * away, height, Math.cos(turn) * 68 * away - 34];
    draw([...seaStack(2.5 + random() * 4, height, random, false), ...(index % 2 ? tree() : [])], at);
  }
  scene.addChild(document.createNode('scenery').setMesh(meshOf(scenery)));
  document.getRoot().setDefaultScene(scene);
  return document;
}

for (const [name, ledges] of Object.entries(LAYOUTS))
  await new NodeIO().write(`src/levels/${name}.glb`, buildLevel(ledges));
