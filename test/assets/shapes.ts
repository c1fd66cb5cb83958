// Small models, each of which uses one feature of glTF.
import { Document } from '@gltf-transform/core';
import { EXTMeshGPUInstancing, KHRMeshQuantization } from '@gltf-transform/extensions';

/** A lopsided tetrahedron, so that no two of its corners or faces can be mistaken. */
const CORNERS = [0, 0, 0, 1, 0, 0, 0, 0.75, 0, 0, 0, 0.5];
const FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
const RIBBON = [0, 0, 0, 0, 0, 1, 1, 0.1, 0, 1, 0.2, 1, 2, 0.5, 0, 2, 0.3, 1];
export const TURN = [0.1, 0.5, 0.5, 0.7];

export function sketch() {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const data = (type, values, Type = Float32Array) =>
    document.createAccessor().setType(type).setArray(Type.from(values)).setBuffer(buffer);
  const primitive = (corners, faces) =>
    document
      .createPrimitive()
      .setAttribute('POSITION', data('VEC3', corners))
      .setIndices(faces ? data('SCALAR', faces, Uint16Array) : null);
  const solid = () => primitive(CORNERS, FACES);
  const node = (primitives = [], parent = scene) => {
    const made = document.createNode(`n${document.getRoot().listNodes().length}`);
    if (primitives.length > 0) made.setMesh(document.createMesh());
    for (const each of primitives) made.getMesh().addPrimitive(each);
    parent.addChild(made);
    return made.setTranslation([1, 2, 3]).setRotation(TURN);
  };
  const instances = (attributes) => {
    const made = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
    for (const [name, values] of Object.entries(attributes))
      made.setAttribute(name, data(name === 'ROTATION' ? 'VEC4' : 'VEC3', values));
    return ['EXT_mesh_gpu_instancing', made];
  };
  const target = (offsets) =>
    document.createPrimitiveTarget().setAttribute('POSITION', data('VEC3', offsets));
  return { document, scene, data, primitive, solid, node, instances, target };
}

export const SHAPES = {
  'nested nodes': ({ node, solid }) => node([solid()], node([solid(), solid()]).setScale([2, 2, 2])),
  'a negative scale': ({ node, solid }) =>
    node([solid()], node([solid()]).setScale([1, -2, 1])).setScale([-1, 1, 1]),
  'an uneven scale above a rotation': ({ node, solid }) => node([solid()], node().setScale([5, 1, 0.2])),
  'a zero scale': ({ node, solid }) => node([solid()], node([solid()]).setScale([0, 0, 0])),
  instances: ({ node, solid, instances }) =>
    node([solid(), solid()], node().setScale([1, 2, 1])).setExtension(
      ...instances({
        TRANSLATION: [5, 0, 0, 0, 7, 0],
        ROTATION: [...TURN, 0, 0, 0, 1],
        SCALE: [1, 2, 3, 1, 1, 1],
      }),
    ),
  'instances with only translations': ({ node, solid, instances }) =>
    node([solid()]).setExtension(...instances({ TRANSLATION: [5, 0, 0, 0, 7, 0, 0, 0, 9] })),
  'morph weights on a mesh and on a node': ({ node, solid, target }) => {
    const morphing = solid().addTarget(target(CORNERS.toReversed())).addTarget(target(CORNERS));
    const mesh = node([morphing]).getMesh().setWeights([0.25, 0.5]);
    node().setMesh(mesh).setWeights([1, 0]);
  },
  'a morphed skin whose weights do not sum to 1': ({ document, node, solid, data, target }) => {
    const hip = node().setScale([2, 2, 2]);
    const bind = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 1, 0, 1];
    const skin = document.createSkin().addJoint(hip).addJoint(node([], hip));
    skin.setInverseBindMatrices(data('MAT4', [...bind(-1), ...bind(2)]));
    const limb = solid()
      .addTarget(target(CORNERS))
      .setAttribute('JOINTS_0', data('VEC4', [0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0], Uint8Array))
      .setAttribute('WEIGHTS_0', data('VEC4', [1, 0, 0, 0, 0.3, 0.7, 0, 0, 0.4, 0.4, 0, 0, 1, 0, 0, 0]));
    node([limb]).setSkin(skin).setTranslation([50, 0, 0]).getMesh().setWeights([0.5]);
  },
  strips: ({ node, primitive }) =>
    node([primitive(RIBBON).setMode(5), primitive(RIBBON, [5, 4, 3, 2, 1]).setMode(5)]),
  'mirrored fans': ({ node, primitive }) =>
    node([primitive(RIBBON).setMode(6), primitive(RIBBON, [2, 0, 1, 3, 5]).setMode(6)]).setScale([-1, 1, 1]),
  'points and lines beside triangles': ({ node, primitive }) =>
    node([0, 1, 2, 3, 4].map((mode) => primitive(RIBBON).setMode(mode))),
  'a sparse accessor': ({ node, solid }) => {
    const sparse = solid();
    sparse.getAttribute('POSITION').setSparse(true);
    node([sparse]);
  },
  'quantised positions': ({ document, node, solid, data }) => {
    document.createExtension(KHRMeshQuantization).setRequired(true);
    const shorts = data(
      'VEC3',
      CORNERS.map((value) => value * -32000),
      Int16Array,
    );
    node([solid().setAttribute('POSITION', shorts.setNormalized(true))]).setScale([9, 9, 9]);
  },
  'a default scene that is not the first': ({ document, node, solid }) => {
    node([solid()]);
    const second = document.createScene();
    node([solid()], second).setTranslation([9, 9, 9]);
    document.getRoot().setDefaultScene(second);
  },
};
