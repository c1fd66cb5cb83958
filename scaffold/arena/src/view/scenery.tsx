import { FORT } from './fort.js';
import { DAYLIGHT, NURSERY } from './nursery.js';
import { PAINTED } from './shapes.js';

const SHADOW_REACH = 33;
/** A small screen cannot show a large map's detail. */
const SHADOW_SIZE = Math.max(innerWidth, innerHeight) > 900 ? 2048 : 1024;

export function Scenery() {
  return (
    <>
      <color attach="background" args={['#fdf0da']} />
      <fog attach="fog" args={['#fdf0da', 25, 230]} />
      <hemisphereLight args={['#eef2ff', '#ffe6cc', 2.15]} />
      <directionalLight
        color="#ffe9c4"
        intensity={1.9}
        position={[42, 46, 18]}
        castShadow
        shadow-mapSize={[SHADOW_SIZE, SHADOW_SIZE]}
        shadow-normalBias={140 / SHADOW_SIZE}
        shadow-radius={1.5}
      >
        <orthographicCamera
          attach="shadow-camera"
          args={[-SHADOW_REACH, SHADOW_REACH, SHADOW_REACH, -SHADOW_REACH, 20, 110]}
        />
      </directionalLight>
      <mesh name="fort" geometry={FORT} material={PAINTED} castShadow receiveShadow />
      <mesh name="nursery" geometry={NURSERY} material={PAINTED} />
      <mesh name="daylight" geometry={DAYLIGHT}>
        <meshBasicMaterial vertexColors fog={false} />
      </mesh>
    </>
  );
}
